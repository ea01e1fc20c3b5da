#pragma once

#include "core/lag/lag.h"
#include "core/lag/offsets_report.h"

namespace tidemark {

/// "ok", "catching-up", "losing-data"
std::string_view nameOf(Status status);
/// Whether someone should look.
inline bool isUnhealthy(Status status)
{
    return status > Status::Unknown;
}

/// The health of a partition, a topic or a group, which is that of its worst partition.
struct Verdict {
    Status status = Status::Ok;
    RowPath worst;
    std::int64_t alike = 0;  ///< Partitions with that status.
    std::int64_t moving = 0; ///< Partitions that are being read.
    LagTotal total;
    std::optional<Millis> age; ///< The greatest that is known.
    bool everyAgeKnown = true;
    std::optional<Millis> untilCaughtUp; ///< The longest, if all that are behind have one.
    std::optional<Millis> untilLoss;     ///< The shortest that is known.

    /// `age`, unless it is a 0 that leaves partitions out.
    std::optional<Millis> reportedAge() const { return everyAgeKnown || age > 0ms ? age : std::nullopt; }
    /// One plain sentence.
    std::string why() const;
};

/// The path's snapshot must come from a Monitor.
Verdict verdictOf(const RowPath& path);

} // namespace tidemark
