#include "core/discovery/topic_finder.h"

namespace tidemark {

TopicFinder::TopicFinder(const ClusterFacts& facts) : m_facts(facts)
{
    for (const auto& [name, topic] : facts.topics) {
        if (name.starts_with("__"))
            continue;
        m_names.insert(name);
        m_lengths.at(static_cast<unsigned char>(name.front())).insert(name.size());
        m_mostPartitions = std::max(m_mostPartitions, partitionsOf(name));
    }
}

PartitionId TopicFinder::partitionsOf(std::string_view topic) const
{
    const auto* found = m_facts.topic(topic);
    return found ? static_cast<PartitionId>(found->partitions.size()) : 0;
}

std::vector<std::string_view> TopicFinder::findIn(std::string_view text) const
{
    constexpr std::size_t shortestGlued = 4;
    std::vector<std::string_view> found;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const bool opensWord = at == 0 || !isWordCharacter(text[at - 1]);
        for (const auto length : m_lengths.at(static_cast<unsigned char>(text[at]))) {
            if (at + length > text.size())
                continue;
            const bool endsWord = at + length == text.size() || !isWordCharacter(text[at + length]);
            if ((length < shortestGlued ? opensWord && endsWord : opensWord || endsWord) &&
                isTopic(text.substr(at, length)))
                found.push_back(text.substr(at, length));
        }
    }
    return found;
}

} // namespace tidemark
