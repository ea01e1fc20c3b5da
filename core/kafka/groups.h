#pragma once

#include "core/kafka/cluster.h"
#include "core/model/offsets.h"

namespace tidemark::kafka {

/// The selected groups' commits and members. A group that cannot be read is one row with an error;
/// groups that may be hidden behind a dead broker are a problem of the reading.
Result<Reading> readGroups(ClusterView& view, const Selector& selector, bool settledOnly = false);

} // namespace tidemark::kafka
