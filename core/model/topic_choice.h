#pragma once

#include "core/model/cluster_facts.h"
#include "core/model/error.h"

#include <set>

namespace tidemark {

/// A topic, or some of its partitions: "orders" or "orders:0,1".
struct TopicChoice {
    std::string topic;
    std::set<PartitionId> partitions; ///< Empty means all.

    static Result<TopicChoice> parse(std::string_view text);
    static Result<std::vector<TopicChoice>> parseAll(const std::vector<std::string>& texts);
    std::string text() const;
    bool includes(std::string_view name, PartitionId partition) const;
    /// The chosen partitions, or which of them the cluster lacks.
    Result<std::vector<PartitionId>> resolve(const ClusterFacts& facts) const;

    bool operator==(const TopicChoice&) const = default;
};

/// Sorted, each once.
Result<std::vector<TopicPartition>> partitionsOf(const std::vector<TopicChoice>& topics,
                                                 const ClusterFacts& facts);

TopicNames topicsOf(std::span<const TopicChoice> choices);

} // namespace tidemark
