#include "core/lag/comparison.h"

#include "core/text/words.h"

#include <ranges>

namespace tidemark {

static std::optional<Offset> offsetIn(const PartitionRow* row)
{
    return row ? row->stored.offset : std::nullopt;
}

std::optional<std::int64_t> ComparedRow::difference() const
{
    return offsetIn(first) && offsetIn(second) ? std::optional(*offsetIn(second) - *offsetIn(first))
                                               : std::nullopt;
}

std::string_view ComparedRow::verdict() const
{
    if (const auto gap = difference())
        return *gap == 0 ? "same" : *gap > 0 ? "ahead" : "behind";
    if ((first && !offsetIn(first)) || (second && !offsetIn(second)))
        return "unreadable";
    return first ? "only-first" : "only-second";
}

Result<std::vector<ComparedRow>> compareGroups(const GroupRows* first, const GroupRows* second)
{
    std::map<std::pair<std::string_view, PartitionId>, ComparedRow> rows;
    for (const auto& [group, side] :
         {std::pair(first, &ComparedRow::first), {second, &ComparedRow::second}}) {
        for (const auto& topic : group ? std::span(group->topics) : std::span<TopicRows>()) {
            for (const auto& row : topic.partitions) {
                if (!row.partition)
                    return fail(Error::Kind::Failed, "Cannot tell what {} has stored: {}",
                                inQuotes(group->name), row.error());
                if (!row.stored.absent())
                    rows.try_emplace({topic.name, *row.partition}, ComparedRow{topic.name, *row.partition})
                            .first->second.*
                        side = &row;
            }
        }
    }
    const auto all = rows | std::views::values;
    return std::vector(all.begin(), all.end());
}

std::string summaryOf(std::span<const ComparedRow> rows)
{
    std::map<std::string_view, std::pair<std::int64_t, std::int64_t>> tally;
    for (const auto& row : rows) {
        ++tally[row.verdict()].first;
        tally[row.verdict()].second += std::abs(row.difference().value_or(0));
    }
    if (tally["same"].first == std::ssize(rows))
        return rows.empty() ? "Neither has any offsets."
                            : fmt::format("They agree on {}.", counted(std::ssize(rows), "partition"));
    std::vector<std::string> parts;
    for (const auto& [verdict, words] : {std::pair("ahead", "the second is ahead in {0}, by {1} in all"),
                                         {"behind", "the second is behind in {0}, by {1} in all"},
                                         {"only-first", "only the first has {0}"},
                                         {"only-second", "only the second has {0}"},
                                         {"unreadable", "{0} cannot be read"}}) {
        if (const auto [count, sum] = tally[verdict]; count > 0)
            parts.push_back(fmt::format(fmt::runtime(words), grouped(count), grouped(sum)));
    }
    return fmt::format("They agree on {} of {}: {}.", grouped(tally["same"].first),
                       counted(std::ssize(rows), "partition"), fmt::join(parts, "; "));
}

Result<> writeComparison(std::span<const ComparedRow> rows, RowFormat format, const Output& output)
{
    RowWriter writer(format, {"topic", "partition", "first", "second", "difference", "state", "error"},
                     output);
    for (const auto& row : rows) {
        const auto* troubled = row.first && !row.first->stored.error.empty() ? row.first : row.second;
        writer.add({row.topic, row.partition, offsetIn(row.first), offsetIn(row.second), row.difference(),
                    row.verdict(), troubled ? Field(troubled->stored.error) : Field()});
    }
    return writer.finish();
}

} // namespace tidemark
