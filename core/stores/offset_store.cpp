#include "core/stores/offset_store.h"

#include "core/stores/checkpoint/checkpoint_store.h"
#include "core/stores/kafka/kafka_store.h"
#include "core/stores/redis/redis_store.h"
#include "core/stores/sql/sql_store.h"
#include "core/stores/zookeeper/zookeeper_store.h"

namespace tidemark {

std::unique_ptr<OffsetStore> openStore(const StoreSpec& spec)
{
    switch (spec.kind) {
    case StoreKind::Redis: return std::make_unique<RedisStore>(spec);
    case StoreKind::ZooKeeper: return std::make_unique<ZooKeeperStore>(spec);
    case StoreKind::Sql: return std::make_unique<SqlStore>(spec);
    case StoreKind::Checkpoint: return std::make_unique<CheckpointStore>(spec);
    case StoreKind::Kafka: break;
    }
    return std::make_unique<KafkaStore>(spec);
}

Selector selectorOf(std::span<const OffsetKey> keys)
{
    Selector selector;
    for (const auto& key : keys) {
        selector.groups.insert(key.group);
        selector.topics.insert(key.topic);
    }
    return selector;
}

Reading readingOf(const std::map<OffsetKey, Stored>& offsets, const Selector& selector)
{
    Reading reading;
    for (const auto& [key, stored] : offsets) {
        if ((!key.group.empty() && !selector.wantsGroup(key.group)) || !selector.wantsTopic(key.topic))
            continue;
        if (reading.groups.empty() || reading.groups.back().name != key.group)
            reading.groups.push_back({key.group});
        auto& topics = reading.groups.back().topics;
        if (topics.empty() || topics.back().name != key.topic)
            topics.push_back({key.topic});
        topics.back().partitions.push_back({key.partition, stored});
    }
    return reading;
}

std::vector<Stored> storedAt(const std::map<OffsetKey, Stored>& offsets, std::span<const OffsetKey> keys)
{
    std::vector<Stored> stored;
    stored.reserve(keys.size());
    for (const auto& key : keys) {
        const auto found = offsets.find(key);
        stored.push_back(found == offsets.end() ? Stored() : found->second);
    }
    return stored;
}

} // namespace tidemark
