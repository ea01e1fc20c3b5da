#pragma once

#include "core/model/cluster_facts.h"

#include <array>
#include <set>
#include <unordered_set>

namespace tidemark {

inline bool isDigit(char c)
{
    return c >= '0' && c <= '9';
}

inline bool isWordCharacter(char c)
{
    return isDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c & 0x80) != 0;
}

/// Finds the cluster's topics inside other names. The facts must outlive it.
class TopicFinder {
public:
    explicit TopicFinder(const ClusterFacts& facts);

    /// Views into `text`, left to right and the longer first. A short name must stand alone as a word.
    std::vector<std::string_view> findIn(std::string_view text) const;
    bool isTopic(std::string_view name) const { return m_names.contains(name); }
    /// 0 for a name that is no topic.
    PartitionId partitionsOf(std::string_view topic) const;
    PartitionId mostPartitions() const { return m_mostPartitions; }

private:
    const ClusterFacts& m_facts;
    std::unordered_set<std::string_view> m_names;
    std::array<std::set<std::size_t, std::greater<>>, 256> m_lengths; ///< By first character.
    PartitionId m_mostPartitions = 0;
};

} // namespace tidemark
