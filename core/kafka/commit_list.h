#pragma once

#include "core/kafka/client.h"
#include "core/model/change.h"

namespace tidemark::kafka {

/// The changes' new offsets, each with the metadata and the epoch that it should have.
PartitionList commitList(std::span<const Change> changes);

} // namespace tidemark::kafka
