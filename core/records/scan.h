#pragma once

#include "core/records/lane.h"
#include "core/records/read_plan.h"
#include "core/records/sieve.h"

namespace tidemark {

struct ScanProgress {
    std::int64_t records = 0;
    std::int64_t bytes = 0;
    std::int64_t matches = 0;
    std::int64_t covered = 0; ///< Offsets, out of `total`, which is 0 when following.
    std::int64_t total = 0;
    Millis elapsed{};

    /// "41%, 1,200,000 records at 210 MB/s, 3 matches, 4 s left"
    std::string text() const;
};

/// Both are called on the thread that called scan().
struct ScanListener {
    std::function<void(const Note&)> onNote = [](const Note&) {};
    std::function<void(const ScanProgress&)> onProgress = [](const ScanProgress&) {};
};

struct ScanResult {
    ScanProgress progress;
    std::optional<std::string> gap; ///< The first reason that records are missing or undecoded.
    bool stopped = false;           ///< By a stop request, before the ranges were covered.
};

/// The record flow: reads the plan's ranges on several threads, each of which decodes, filters,
/// selects and feeds a lane. Returns when they are covered, at the limit, or on a stop request.
Result<ScanResult> scan(const Query& query, const Filter& filter, const ReadPlan& plan,
                        const Connection& connection, const Lanes& lanes, const ScanListener& listener = {});

/// Writes every match to a file, which appears only if the scan was not stopped and did not fail.
Result<ScanResult> scanToFile(const Query& query, const Filter& filter, const ReadPlan& plan,
                              const Connection& connection, const std::string& path,
                              const RecordFormat& format, const ScanListener& listener = {});

} // namespace tidemark
