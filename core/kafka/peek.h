#pragma once

#include "core/kafka/reader.h"

namespace tidemark::kafka {

struct RecordMark {
    Offset offset = 0;
    std::optional<Timestamp> time;
};

/// Where and when the first record of each range is; nothing for a range that holds none. Ranges that
/// have not answered within `budget`, or before `mostBytes` have been read, fail. Several may be in one
/// partition.
std::vector<Result<std::optional<RecordMark>>> firstRecords(Reader& reader, std::span<const Range> ranges,
                                                            Millis budget, const Wait& wait,
                                                            std::int64_t mostBytes = INT64_MAX);

} // namespace tidemark::kafka
