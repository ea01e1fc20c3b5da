#pragma once

#include "core/records/match.h"

#include <deque>

namespace tidemark {

/// Turns ranges into windows that step back from each range's end. Kafka only reads forwards, so a
/// window's matches are held until it is finished, and then given up in reverse.
class NewestFirst {
public:
    explicit NewestFirst(std::span<const Range> ranges);

    /// The windows to read next; partitions take turns.
    std::vector<Range> nextWindows();
    /// For each record that is read. Null if it did not match.
    void hold(const TopicPartition& partition, const Record& record, const Match* match);
    /// After each chunk. The window's matches, newest first, if the chunk finished it.
    std::vector<std::unique_ptr<KeptMatch>> release(const Chunk& chunk);

private:
    struct Walk {
        Range rest;
        Offset width = 32;
        std::int64_t bytes = 0;
        std::vector<std::unique_ptr<KeptMatch>> held;
    };

    std::deque<Walk> m_waiting;
    std::map<TopicPartition, Walk> m_reading;
};

} // namespace tidemark
