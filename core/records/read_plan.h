#pragma once

#include "core/model/record.h"
#include "core/records/query.h"
#include "core/settings/connection.h"

namespace tidemark {

struct Note {
    std::string text;
    bool gap = false; ///< Records that were asked for are missing, or could not be decoded.
};

/// A span's positions as offsets. The ends are frozen here.
struct ReadPlan {
    std::vector<Range> ranges;
    std::vector<TopicPartition> unreachable;
    std::vector<Note> notes;
    bool far = false; ///< The brokers are a slow round trip away.

    /// How many offsets the ranges with an end cover.
    std::int64_t offsets() const;
};

/// "orders:0 10..20, orders:1 0..5". They must have ends.
std::string rangesText(std::span<const Range> ranges);

Result<ReadPlan> planRead(const Span& span, const Connection& connection);
Result<ReadPlan> planRead(const Span& span, const Connection& connection, ClusterView& view);

} // namespace tidemark
