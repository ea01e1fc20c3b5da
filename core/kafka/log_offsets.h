#pragma once

#include "core/kafka/cluster.h"

#include <span>

namespace tidemark::kafka {

/// Log start and high watermark of every partition of these topics. The view's facts must have loaded.
WatermarkTable watermarks(ClusterView& view, const TopicNames& topics, bool withStable = false);

struct TimeQuery {
    TopicPartition partition;
    Timestamp time;
};

/// For each query, the first offset at or after the time; nothing when every record is older.
std::vector<Result<std::optional<Offset>>> offsetsAtTimes(ClusterView& view,
                                                          std::span<const TimeQuery> queries);

/// Kafka's IDs of those topics that exist and have one. A re-created topic gets a new ID.
Result<ByName<std::string>> topicIds(ClusterView& view, const TopicNames& topics);

} // namespace tidemark::kafka
