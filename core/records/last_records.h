#pragma once

#include "core/model/record.h"
#include "core/settings/connection.h"

namespace tidemark {

/// For each log, the offset from which exactly its last `count` records follow, or all that it has.
/// Compaction and transactions leave gaps, so they are counted by reading backwards.
Result<std::vector<Offset>> startsOfLastRecords(std::span<const Range> logs, std::int64_t count,
                                                bool uncommitted, const Connection& connection);

} // namespace tidemark
