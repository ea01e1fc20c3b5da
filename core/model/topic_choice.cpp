#include "core/model/topic_choice.h"

#include "core/text/words.h"

#include <ranges>

namespace tidemark {

Result<TopicChoice> TopicChoice::parse(std::string_view text)
{
    const auto colon = text.find(':');
    TopicChoice choice{std::string(text.substr(0, colon))};
    const auto bad = [&] {
        return fail(Error::Kind::Usage, "{} is not a topic, or topic:0,1", inQuotes(text));
    };
    if (choice.topic.empty() || text.ends_with(':'))
        return bad();
    for (const auto number : split(colon == std::string_view::npos ? "" : text.substr(colon + 1), ',')) {
        const auto partition = parseNumber<PartitionId>(trimmed(number));
        if (partition.value_or(-1) < 0)
            return bad();
        choice.partitions.insert(*partition);
    }
    return choice;
}

Result<std::vector<TopicChoice>> TopicChoice::parseAll(const std::vector<std::string>& texts)
{
    std::vector<TopicChoice> choices;
    choices.reserve(texts.size());
    for (const auto& text : texts)
        choices.push_back(TRY(parse(text)));
    return choices;
}

std::string TopicChoice::text() const
{
    return partitions.empty() ? topic : fmt::format("{}:{}", topic, fmt::join(partitions, ","));
}

bool TopicChoice::includes(std::string_view name, PartitionId partition) const
{
    return topic == name && (partitions.empty() || partitions.contains(partition));
}

Result<std::vector<PartitionId>> TopicChoice::resolve(const ClusterFacts& facts) const
{
    const auto* found = facts.topic(topic);
    if (!found)
        return fail(Error::Kind::Failed, "The cluster has no topic {}", inQuotes(topic));
    const auto count = static_cast<PartitionId>(found->partitions.size());
    if (!partitions.empty() && *partitions.rbegin() >= count)
        return fail(Error::Kind::Failed, "The topic {} has no partition {}; its last is {}", topic,
                    *partitions.rbegin(), count - 1);
    const auto all = std::views::iota(0, count);
    return partitions.empty() ? std::vector(all.begin(), all.end())
                              : std::vector(partitions.begin(), partitions.end());
}

Result<std::vector<TopicPartition>> partitionsOf(const std::vector<TopicChoice>& topics,
                                                 const ClusterFacts& facts)
{
    std::set<TopicPartition> partitions;
    for (const auto& choice : topics) {
        for (const auto partition : TRY(choice.resolve(facts)))
            partitions.insert({choice.topic, partition});
    }
    return std::vector(partitions.begin(), partitions.end());
}

TopicNames topicsOf(std::span<const TopicChoice> choices)
{
    TopicNames topics;
    for (const auto& choice : choices)
        topics.insert(choice.topic);
    return topics;
}

} // namespace tidemark
