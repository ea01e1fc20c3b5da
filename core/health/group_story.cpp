#include "core/health/group_story.h"

namespace tidemark {

Result<GroupStory> GroupStory::load(const RowPath& path, const std::string& clusterId)
{
    const auto identity = path.snapshot->store.identity();
    GroupStory story{.ofWholeTopic = path.row && path.topic->partitionSparklines.empty() &&
                                     !path.topic->sparkline.empty()};
    const OffsetKey scope{path.group->name, path.topic ? path.topic->name : "",
                          path.row && !story.ofWholeTopic ? path.row->partition.value_or(-1) : -1};
    story.chart = TRY(TRY(History::open(clusterId, identity))->chart(scope, path.snapshot->topicIds));
    if (!Journal::changedSince({}))
        return story;
    constexpr std::int64_t mostEdits = 200;
    const JournalFilter filter{.clusterId = clusterId,
                               .group = scope.group,
                               .topic = path.topic ? std::optional(scope.topic) : std::nullopt,
                               .partition =
                                   scope.partition >= 0 ? std::optional(scope.partition) : std::nullopt,
                               .limit = mostEdits};
    for (const auto& entry : TRY(TRY(Journal::open())->entries(filter))) {
        if (const auto store = StoreSpec::parse(entry.store); store && store->identity() == identity)
            story.edits.push_back(entry);
    }
    return story;
}

} // namespace tidemark
