#pragma once

#include "core/kafka/reader.h"
#include "core/records/sieve.h"

#include <deque>
#include <thread>

namespace tidemark {

/// A chunk after the sieve, with its own copy of the records that matter.
struct SiftedChunk {
    struct Kept {
        Kept(std::size_t at, const Match& from, std::pmr::memory_resource* memory)
            : index(at), match(from, memory)
        {
        }

        std::size_t index; ///< Into `offsets`.
        KeptMatch match;
        std::unique_ptr<Error> failure; ///< Why it cannot be decoded; `match` is then the raw record.
    };

    static constexpr std::size_t firstBlock = 4 << 10;

    TopicPartition partition;
    Chunk ending; ///< The chunk, less its partition.
    std::vector<Offset> offsets;
    /// One thread fills it and another frees it, which is slow record by record.
    std::pmr::monotonic_buffer_resource arena{firstBlock};
    std::pmr::deque<Kept> kept{&arena};
    std::size_t memory = 0;
};

using SiftedChunks = std::deque<std::unique_ptr<SiftedChunk>>;

/// Reads and sifts a job's partitions on threads of its own, a bounded way ahead of the batch in hand.
class Intake {
public:
    /// The filter must outlive it.
    Intake(const Filter& filter, KafkaSettings settings, kafka::ReaderOptions options,
           std::vector<std::vector<Range>> shares);

    /// What is ready, in order within each partition. Empty after `patience`.
    Result<SiftedChunks> take(Millis patience);

private:
    Result<> feed(std::span<const Range> ranges, const std::stop_token& stop);

    const Filter& m_filter;
    KafkaSettings m_settings;
    kafka::ReaderOptions m_options;
    std::mutex m_mutex;
    std::condition_variable_any m_changed;
    SiftedChunks m_ready;
    std::size_t m_memory = 0;
    std::optional<Error> m_failure;
    std::vector<std::jthread> m_threads;
};

} // namespace tidemark
