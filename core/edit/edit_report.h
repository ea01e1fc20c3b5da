#pragma once

#include "core/edit/apply.h"
#include "core/text/row_writer.h"

namespace tidemark {

/// The rows that the editing commands print. Without results, each outcome is `unwritten`.
Result<> writePlan(const Plan& plan, const Applied* applied, std::string_view unwritten, RowFormat format,
                   const Output& output);

/// The plan's note for a row, then what became of it.
std::string noteOf(const PlanRow& row, const WriteResult* result);

/// "Applied to 3 partitions, and read back."
std::string summaryOf(const Applied& applied);

} // namespace tidemark
