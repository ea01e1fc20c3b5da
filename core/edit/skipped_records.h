#pragma once

#include "core/edit/plan.h"
#include "core/settings/connection.h"

namespace tidemark {

/// Saves, as JSON Lines, every record that the plan would skip, aborted ones included. Returns how
/// many. It fails, and leaves no file, unless it has them all.
Result<std::int64_t> saveSkippedRecords(const Plan& plan, const Connection& connection,
                                        const std::string& path);

} // namespace tidemark
