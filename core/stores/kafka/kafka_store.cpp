#include "core/stores/kafka/kafka_store.h"

#include "core/kafka/commits.h"
#include "core/kafka/groups.h"
#include "core/text/words.h"

namespace tidemark {

Result<Reading> KafkaStore::read(const Selector& selector, ClusterView& view)
{
    return kafka::readGroups(view, selector, spec().settledOnly);
}

Result<std::vector<Stored>> KafkaStore::fetch(std::span<const OffsetKey> keys, ClusterView& view)
{
    Selector selector;
    for (const auto& key : keys) {
        selector.groups.insert(key.group);
        selector.topics.insert(key.topic);
    }
    std::map<OffsetKey, Stored> commits;
    for (const auto& group : (keys.empty() ? Reading() : TRY(read(selector, view))).groups) {
        for (const auto& topic : group.topics) {
            for (const auto& row : topic.partitions) {
                if (!row.partition)
                    return fail(Error::Kind::Unreachable, "Group {}: {}", printable(group.name),
                                row.stored.error);
                commits[{group.name, topic.name, *row.partition}] = row.stored;
            }
        }
    }
    std::vector<Stored> stored;
    for (const auto& key : keys)
        stored.push_back(commits[key]);
    return stored;
}

std::vector<WriteResult> KafkaStore::write(std::span<const Change> changes, ClusterView& view)
{
    std::vector<OffsetKey> keys;
    for (const auto& change : changes)
        keys.push_back(change.key);
    const auto current = fetch(keys, view);
    if (!current)
        return {changes.size(), {Outcome::Refused, current.error().message}};
    const auto moved = [&](std::size_t index) {
        return (*current)[index].offset != changes[index].expected.offset;
    };
    for (std::size_t index = 0; index < changes.size(); ++index) {
        if (moved(index))
            return conflictAt(index, changes.size());
    }
    return kafka::alterCommits(view, changes);
}

Result<std::string> KafkaStore::locate(const OffsetKey& key) const
{
    return fmt::format("commit of {} on {}-{}", printable(key.group), key.topic, key.partition);
}

std::string KafkaStore::whyNotAtomic(std::span<const Change> changes) const
{
    return changes.size() > 1 ? "Kafka commits each partition by itself, so this edit can succeed in part."
                              : "";
}

} // namespace tidemark
