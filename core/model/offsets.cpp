#include "core/model/offsets.h"

#include "core/text/words.h"

#include <algorithm>

namespace tidemark {

template <class T>
static const T* findSorted(const std::vector<T>& items, const auto& wanted, auto member)
{
    const auto found = std::ranges::lower_bound(items, wanted, std::less(), member);
    return found != items.end() && (*found).*member == wanted ? &*found : nullptr;
}

bool sameValue(const Stored& left, const Stored& right)
{
    return left.offset == right.offset && left.absent() == right.absent() &&
           (left.offset || left.absent() || left.bytes == right.bytes);
}

std::string describe(const OffsetKey& key)
{
    return fmt::format("{}{}{}:{}", printable(key.group), key.group.empty() ? "" : " on ", key.topic,
                       key.partition);
}

const GroupRows* findGroup(const Reading& reading, std::string_view name)
{
    return findSorted(reading.groups, name, &GroupRows::name);
}

const PartitionRow* findRow(const GroupRows& group, std::string_view topic, PartitionId partition)
{
    const auto* rows = findSorted(group.topics, topic, &TopicRows::name);
    return rows ? findSorted(rows->partitions, std::optional(partition), &PartitionRow::partition) : nullptr;
}

const PartitionRow* findRow(const Reading& reading, const OffsetKey& key)
{
    const auto* group = findGroup(reading, key.group);
    return group ? findRow(*group, key.topic, key.partition) : nullptr;
}

} // namespace tidemark
