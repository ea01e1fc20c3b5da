#pragma once

#include "core/lag/offsets_report.h"

namespace tidemark {

/// One partition, as two stores or two groups have it. A null row has nothing stored there.
struct ComparedRow {
    std::string_view topic;
    PartitionId partition = 0;
    const PartitionRow* first = nullptr;
    const PartitionRow* second = nullptr;

    /// How far the second is ahead of the first.
    std::optional<std::int64_t> difference() const;
    /// "same", "ahead", "behind", "only-first", "only-second" or "unreadable"; of the second.
    std::string_view verdict() const;
};

/// By topic and partition. The groups, either of which may be null, must outlive the rows.
Result<std::vector<ComparedRow>> compareGroups(const GroupRows* first, const GroupRows* second);
/// "They agree on 2 of 3 partitions: the second is ahead in 1, by 40 in all."
std::string summaryOf(std::span<const ComparedRow> rows);
Result<> writeComparison(std::span<const ComparedRow> rows, RowFormat format, const Output& output);

} // namespace tidemark
