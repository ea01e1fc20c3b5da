#pragma once

#include "core/model/wait.h"

#include <optional>
#include <vector>

namespace tidemark {

/// Ordered from fine to worst, so that a group takes the maximum of its partitions.
enum class Status : std::uint8_t {
    Ok,
    CatchingUp,
    TooEarly,
    Unknown,
    Rewound,
    FallingBehind,
    Stopped,
    Stalled,
    LosingData
};

/// What a partition's history and its next record say about it.
struct Health {
    Status status = Status::TooEarly;
    bool nothingToRead = false; ///< Its lag is only transaction markers, or records that cannot be read.
    Millis waiting{};           ///< For how long records have waited with no commit.
    std::int64_t fellBy = 0;
    /// Records a second, measured from commit to commit.
    std::optional<float> consumed, produced;
    std::optional<Millis> age; ///< Of the oldest unread record, by its own timestamp.
    std::optional<Millis> untilCaughtUp;
    std::optional<Millis> untilLoss; ///< Before retention may delete that record.
};

/// Recent lags, oldest first. NaN is a gap.
using Sparkline = std::vector<float>;

} // namespace tidemark
