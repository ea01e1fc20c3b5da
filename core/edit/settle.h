#pragma once

#include "core/journal/journal.h"
#include "core/lag/snapshot.h"
#include "core/settings/connection.h"

namespace tidemark {

/// Reads again the partitions of this cluster's interrupted edits, and labels each old, new or
/// unknown. An edit whose store cannot be reached is left for next time.
Result<> settleInterrupted(Journal& journal, const Connection& connection);

} // namespace tidemark
