#pragma once

#include "core/records/scan.h"
#include "core/replay/delivery.h"

namespace tidemark {

/// A read as it was resolved: its positions are offsets, and its durations times.
struct FrozenRead {
    Filter filter;
    ReadPlan plan;
};

struct ReplayRequest {
    Query query;
    std::string toTopic;
    std::optional<Profile> toProfile;
    std::int64_t recordsPerSecond = 0; ///< 0 is no limit.
    bool restart = false;              ///< Begin anew even if the same replay was left unfinished.
    std::optional<FrozenRead> frozen;  ///< In place of resolving the query's positions again.
};

Result<std::int64_t> parseRate(std::string_view recordsPerSecond);

/// A replay with its range frozen.
struct ReplayPreview {
    ReplayRequest request;
    Connection source;
    Filter filter;
    ReadPlan plan;
    Destination destination;
    ByName<PartitionId> sourcePartitions;
    std::string identity;                ///< The same for two requests that would copy the same records.
    std::optional<std::int64_t> resumes; ///< The journal's entry that was left unfinished.

    /// What it will do, a sentence each.
    std::vector<std::string> sentences() const;
};

/// It never writes.
Result<ReplayPreview> previewReplay(const ReplayRequest& request, const Connection& connection);

/// Copies the records byte for byte. Progress is journalled about once a second, so the same replay
/// resumes: exactly where it stopped after a stop request, and up to that much earlier after a crash.
Result<ScanResult> runReplay(const ReplayPreview& preview, const std::stop_token& stop,
                             const std::string& reason, const std::vector<std::string>& confirmed,
                             const ScanListener& listener);

std::string commandFor(const ReplayRequest& request, const Profile& profile);

} // namespace tidemark
