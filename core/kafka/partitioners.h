#pragma once

#include "core/model/cluster_facts.h"

#include <set>

namespace tidemark::kafka {

/// Where Java's producer puts a key.
PartitionId javaPartition(std::string_view key, PartitionId partitions);
/// That, and where librdkafka's and Sarama's producers put it.
std::set<PartitionId> likelyPartitions(std::string_view key, PartitionId partitions);

} // namespace tidemark::kafka
