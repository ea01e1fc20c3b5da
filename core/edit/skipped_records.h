#pragma once

#include "core/edit/plan.h"
#include "core/settings/connection.h"

namespace tidemark {

/// Saves, as JSON Lines, every record that the plan would skip, aborted ones included. Returns a
/// sentence about it. It fails, and leaves no file, unless it has them all.
Result<std::string> saveSkippedRecords(const Plan& plan, const Connection& connection,
                                       const std::string& path);

/// A new file in the data folder, named after the plan's first row.
Result<std::string> fileForSkippedRecords(const Plan& plan);

} // namespace tidemark
