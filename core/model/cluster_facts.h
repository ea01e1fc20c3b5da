#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace tidemark {

using Offset = std::int64_t;
using PartitionId = std::int32_t;
using BrokerId = std::int32_t;

template <class T>
using ByName = std::map<std::string, T, std::less<>>;

using TopicNames = std::set<std::string, std::less<>>;

struct TopicPartition {
    std::string topic;
    PartitionId partition = 0;

    auto operator<=>(const TopicPartition&) const = default;
};

struct PartitionFacts {
    std::optional<BrokerId> leader;
    std::vector<BrokerId> replicas;
    std::vector<BrokerId> inSync;
};

struct TopicFacts {
    std::vector<PartitionFacts> partitions; ///< Indexed by partition number.
};

struct ClusterFacts {
    std::string id;
    std::chrono::milliseconds roundTrip{};   ///< How long they took to come.
    std::optional<BrokerId> source;          ///< The broker that gave them, so one that answers.
    std::map<BrokerId, std::string> brokers; ///< Advertised host:port.
    ByName<TopicFacts> topics;

    const TopicFacts* topic(std::string_view name) const
    {
        const auto found = topics.find(name);
        return found == topics.end() ? nullptr : &found->second;
    }
};

/// A partition's log start and high watermark. Either both are known or `error` says why not.
struct Watermarks {
    std::optional<Offset> start;
    std::optional<Offset> end;
    std::string error;
    std::optional<Offset> stable; ///< Where the first open transaction begins, if that was asked for.
};

/// By topic, then indexed by partition number. A topic that does not exist is absent.
using WatermarkTable = ByName<std::vector<Watermarks>>;

/// Null if the cluster has no such partition.
inline const Watermarks* findMarks(const WatermarkTable& table, std::string_view topic, PartitionId partition)
{
    const auto found = table.find(topic);
    return found != table.end() && partition < std::ssize(found->second) ? &found->second[partition]
                                                                         : nullptr;
}

} // namespace tidemark
