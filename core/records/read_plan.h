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

Result<ReadPlan> planRead(const Span& span, const Connection& connection);

/// About how many bytes the plan's records come to, unpacked, from a sample of them.
Result<std::int64_t> estimateBytes(const ReadPlan& plan, const Connection& connection);

} // namespace tidemark
