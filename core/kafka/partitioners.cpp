#include "core/kafka/partitioners.h"

#include "core/kafka/client.h"

namespace tidemark::kafka {

PartitionId javaPartition(std::string_view key, PartitionId partitions)
{
    return rd_kafka_msg_partitioner_murmur2(nullptr, key.data(), key.size(), partitions, nullptr, nullptr);
}

std::set<PartitionId> likelyPartitions(std::string_view key, PartitionId partitions)
{
    return {
        javaPartition(key, partitions),
        rd_kafka_msg_partitioner_consistent(nullptr, key.data(), key.size(), partitions, nullptr, nullptr),
        rd_kafka_msg_partitioner_fnv1a(nullptr, key.data(), key.size(), partitions, nullptr, nullptr)};
}

} // namespace tidemark::kafka
