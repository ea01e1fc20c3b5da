#include "core/stores/offset_store.h"

#include "core/stores/kafka/kafka_store.h"
#include "core/stores/redis/redis_store.h"
#include "core/stores/zookeeper/zookeeper_store.h"

namespace tidemark {

std::unique_ptr<OffsetStore> openStore(const StoreSpec& spec)
{
    switch (spec.kind) {
    case StoreKind::Redis: return std::make_unique<RedisStore>(spec);
    case StoreKind::ZooKeeper: return std::make_unique<ZooKeeperStore>(spec);
    case StoreKind::Kafka: break;
    }
    return std::make_unique<KafkaStore>(spec);
}

} // namespace tidemark
