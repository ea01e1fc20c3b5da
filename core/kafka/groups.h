#pragma once

#include "core/kafka/cluster.h"
#include "core/model/offsets.h"

namespace tidemark::kafka {

constexpr std::string_view limitedByAcls =
    "Only the groups and topics that this user's ACLs cover are shown; there may be others. "
    "Seeing all takes Describe on the cluster, its groups and its topics.";

/// The selected groups' commits and members. A group that cannot be read is one row with an error;
/// groups that may be hidden behind a dead broker are a problem of the reading.
Result<Reading> readGroups(ClusterView& view, const Selector& selector, bool settledOnly = false);

/// Those that the brokers list, if they answer. The view's facts must have loaded.
std::set<std::string, std::less<>> groupNames(ClusterView& view);

} // namespace tidemark::kafka
