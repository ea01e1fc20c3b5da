#pragma once

#include "core/lag/snapshot.h"
#include "core/text/row_writer.h"

namespace tidemark {

/// Where a row sits in its snapshot. `topic` and `row` are null for a row of totals.
struct RowPath {
    const Snapshot* snapshot = nullptr;
    const GroupRows* group = nullptr;
    const TopicRows* topic = nullptr;
    const PartitionRow* row = nullptr;

    const Member* owner() const
    {
        return row && row->owner ? &group->membership->members[*row->owner] : nullptr;
    }
    std::size_t rowIndex() const { return static_cast<std::size_t>(row - topic->partitions.data()); }
    const Health& health() const
    {
        static const Health unwatched{Status::Unknown};
        return topic->health.empty() ? unwatched : topic->health[rowIndex()];
    }
};

std::vector<RowPath> allRows(std::span<const SharedSnapshot> snapshots);

/// The rows of `tidemark-cli offsets` and of the window's export, with every column.
Result<> writeOffsets(std::span<const RowPath> rows, RowFormat format, const Output& output);
/// The columns that a person reads. `names` has each store's, by its text.
Result<> writeOffsetsTable(std::span<const RowPath> rows, const ByName<std::string>& names,
                           const Output& output);

/// One row a group, with its total lag and what that covers.
Result<> writeGroupTotals(std::span<const SharedSnapshot> snapshots, const ByName<std::string>& names,
                          const Output& output);

/// One group's rows as the JSON of Spark's `startingOffsets`, which must name every partition of a topic.
Result<std::string> sparkStartingOffsets(std::span<const RowPath> rows);

/// "Redis", or "Redis 2" where several stores are of one kind.
ByName<std::string> numberedStoreNames(std::span<const StoreSpec> stores);
/// The same, with what tells stores of one kind apart: "Redis 2: cache:6379".
ByName<std::string> shortStoreNames(std::span<const StoreSpec> stores);

} // namespace tidemark
