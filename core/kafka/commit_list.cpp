#include "core/kafka/commit_list.h"

#include <cstring>

namespace tidemark::kafka {

static void addCommit(rd_kafka_topic_partition_list_t* list, const Change& change)
{
    auto* entry = rd_kafka_topic_partition_list_add(list, change.key.topic.c_str(), change.key.partition);
    if (change.deletes())
        return;
    entry->offset = change.offset.value_or(-1);
    // The old epoch describes the old offset, so only an undo may bring it back.
    rd_kafka_topic_partition_set_leader_epoch(entry, change.restore ? change.restore->version
                                                     : change.offset == change.expected.offset
                                                         ? change.expected.version
                                                         : -1);
    const auto& metadata = (change.restore ? *change.restore : change.expected).bytes;
    if (!metadata.empty()) {
        entry->metadata =
            std::memcpy(rd_kafka_mem_malloc(nullptr, metadata.size()), metadata.data(), metadata.size());
        entry->metadata_size = metadata.size();
    }
}

PartitionList commitList(std::span<const Change> changes)
{
    auto list = newPartitionList(changes.size());
    for (const auto& change : changes)
        addCommit(list.get(), change);
    return list;
}

} // namespace tidemark::kafka
