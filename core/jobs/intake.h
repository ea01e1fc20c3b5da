#pragma once

#include "core/kafka/reader.h"
#include "core/records/sieve.h"

#include <deque>
#include <thread>

namespace tidemark {

/// A chunk after the sieve, with its own copy of the records that matter.
struct SiftedChunk {
    struct Kept {
        std::size_t index = 0; ///< Into `offsets`.
        std::unique_ptr<KeptMatch> match;
        std::optional<Error> failure; ///< Why it cannot be decoded; `match` is then the raw record.
    };

    TopicPartition partition;
    Chunk ending; ///< The chunk, less its partition.
    std::vector<Offset> offsets;
    std::vector<Kept> kept;
    std::size_t memory = 0;
};

/// Reads and sifts a job's partitions on threads of its own, a bounded way ahead of the batch in hand.
class Intake {
public:
    /// The filter must outlive it.
    Intake(const Filter& filter, KafkaSettings settings, kafka::ReaderOptions options,
           std::vector<std::vector<Range>> shares);

    /// What is ready, in order within each partition. Empty after `patience`.
    Result<std::deque<SiftedChunk>> take(Millis patience);

private:
    Result<> feed(std::span<const Range> ranges, const std::stop_token& stop);

    const Filter& m_filter;
    KafkaSettings m_settings;
    kafka::ReaderOptions m_options;
    std::mutex m_mutex;
    std::condition_variable_any m_changed;
    std::deque<SiftedChunk> m_ready;
    std::size_t m_memory = 0;
    std::optional<Error> m_failure;
    std::vector<std::jthread> m_threads;
};

} // namespace tidemark
