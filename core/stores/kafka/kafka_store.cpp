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
    std::map<OffsetKey, Stored> commits;
    for (const auto& group : (keys.empty() ? Reading() : TRY(read(selectorOf(keys), view))).groups) {
        for (const auto& topic : group.topics) {
            for (const auto& row : topic.partitions) {
                if (!row.partition)
                    return fail(Error::Kind::Unreachable, "Group {}: {}", printable(group.name),
                                row.stored.error);
                commits[{group.name, topic.name, *row.partition}] = row.stored;
            }
        }
    }
    return storedAt(commits, keys);
}

std::vector<WriteResult> KafkaStore::write(std::span<const Change> changes, ClusterView& view)
{
    const auto current = fetch(keysOf(changes), view);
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

std::string KafkaStore::whyNotAtomic(std::span<const Change> changes, const Wait&) const
{
    return changes.size() > 1 ? "Kafka commits each partition by itself, so this edit can succeed in part."
                              : "";
}

} // namespace tidemark
