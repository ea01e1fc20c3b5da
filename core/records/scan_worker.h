#pragma once

#include "core/records/scan.h"

#include <atomic>

namespace tidemark {

/// What a scan's threads share.
struct ScanState {
    const Query& query;
    const Filter& filter;
    const Connection& connection;
    const Lanes& lanes;
    Clock::time_point began = Clock::now();
    std::stop_source stop;
    std::atomic<std::int64_t> claimed = 0; ///< Matches, against the limit.

    std::mutex mutex; ///< Guards the rest.
    std::condition_variable workerEnded;
    int workers = 0;
    ScanProgress progress;
    Clock::time_point nextRead; ///< Under a bandwidth cap.
    Sieve::Tally tally;
    std::vector<Note> notes;
    std::optional<Error> failure;
    std::vector<Range> newRanges;       ///< While following, for any thread to take.
    std::vector<TopicPartition> lapsed; ///< Followed partitions whose offset left the log.
};

/// One reading thread's whole life.
void runScanWorker(ScanState& state, std::span<const Range> ranges, int threads);

} // namespace tidemark
