#pragma once

#include "core/model/offsets.h"

namespace tidemark {

/// As the CLI prints it: "ok", "before-start".
std::string_view nameOf(State state);

/// Offsets between the consumer and the high watermark. Transaction markers count too.
inline std::optional<std::int64_t> lagOf(const PartitionRow& row)
{
    if (row.state != State::Ok && row.state != State::BeforeStart)
        return std::nullopt;
    return *row.end - std::max(*row.stored.offset, *row.start);
}
/// Offsets that retention removed before they were read.
inline std::optional<std::int64_t> lostOf(const PartitionRow& row)
{
    return row.state == State::BeforeStart ? std::optional(*row.start - *row.stored.offset) : std::nullopt;
}

/// Gives each row its watermarks, state and owner, and adds rows for the partitions with nothing
/// stored. With `onlyPartition`, the store cannot hold any other.
void joinWatermarks(Reading& reading, const WatermarkTable& watermarks,
                    std::optional<PartitionId> onlyPartition = {});

/// A sum that knows how much it covers.
struct LagTotal {
    std::int64_t sum = 0;
    std::int64_t lost = 0;
    std::int64_t known = 0; ///< Rows that have a lag.
    std::int64_t rows = 0;
    State worst = State::Ok;

    void add(const PartitionRow& row);
    void add(const LagTotal& other);
    std::optional<std::int64_t> lag() const { return known > 0 ? std::optional(sum) : std::nullopt; }
    bool complete() const { return known == rows; }
};

LagTotal totalOf(const TopicRows& topic);
LagTotal totalOf(const GroupRows& group);

/// One or two sentences on where a partition's consumer stands.
std::string explain(const PartitionRow& row);
/// "Lag 10, covering 1 of 2 partitions"
std::string explain(const LagTotal& total);

} // namespace tidemark
