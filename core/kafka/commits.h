#pragma once

#include "core/kafka/cluster.h"
#include "core/model/change.h"

#include <span>

namespace tidemark::kafka {

/// Sets or deletes commits, unconditionally: Kafka has no compare-and-set. One result a change.
std::vector<WriteResult> alterCommits(ClusterView& view, std::span<const Change> changes);

} // namespace tidemark::kafka
