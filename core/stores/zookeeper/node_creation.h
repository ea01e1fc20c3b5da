#pragma once

#include "core/stores/zookeeper/zookeeper_session.h"

namespace tidemark {

std::string_view parentOf(std::string_view path);

/// The steps that create the swaps' missing nodes, parents first. A new offset gets the ACL of its
/// siblings, and a node with none that of its parent.
Result<std::vector<ZooStep>> creationSteps(ZooKeeperSession& session, std::span<const CellSwap> swaps,
                                           const Wait& wait);

} // namespace tidemark
