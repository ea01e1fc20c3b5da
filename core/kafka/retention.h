#pragma once

#include "core/kafka/log_offsets.h"

namespace tidemark::kafka {

/// How long each topic keeps a record. One that deletes nothing by age, or will not say, is absent.
ByName<Millis> retentionTimes(ClusterView& view, const TopicNames& topics);

} // namespace tidemark::kafka
