#include "core/edit/plan.h"

#include "core/text/words.h"

#include <ranges>

namespace tidemark {

std::optional<std::int64_t> PlanRow::shift() const
{
    if (!before() || !after() || !start || !end)
        return std::nullopt;
    return std::clamp(*after(), *start, *end) - std::clamp(*before(), *start, *end);
}

void PlanRow::addNote(std::string_view text)
{
    note.append(note.empty() || text.empty() ? "" : "; ").append(text);
}

std::vector<OffsetKey> Plan::keys() const
{
    const auto all = rows | std::views::transform(&PlanRow::key);
    return {all.begin(), all.end()};
}

std::vector<Change> Plan::changes() const
{
    const auto all = rows | std::views::transform(&PlanRow::change);
    return {all.begin(), all.end()};
}

std::set<std::string> Plan::groups() const
{
    std::set<std::string> names;
    for (const auto& row : rows)
        names.insert(row.key().group);
    return names;
}

std::set<std::string, std::less<>> Plan::topics() const
{
    std::set<std::string, std::less<>> names;
    for (const auto& row : rows)
        names.insert(row.key().topic);
    return names;
}

std::set<std::string> Plan::namesToConfirm() const
{
    std::set<std::string> names;
    for (const auto& row : rows)
        names.insert(row.key().group.empty() ? row.key().topic : row.key().group);
    return names;
}

std::string Plan::effect() const
{
    std::int64_t skipped = 0, again = 0, created = 0, deleted = 0;
    for (const auto& row : rows) {
        const auto shift = row.shift().value_or(0);
        (shift > 0 ? skipped : again) += std::abs(shift);
        created += !row.before() && row.after() ? 1 : 0;
        deleted += row.change.deletes() ? 1 : 0;
    }
    std::vector<std::string> parts;
    if (skipped > 0)
        parts.push_back(fmt::format("skips {}", counted(skipped, "record")));
    if (again > 0)
        parts.push_back(fmt::format("reads {} again", counted(again, "record")));
    if (created > 0)
        parts.push_back(fmt::format("stores {}", counted(created, "new offset")));
    if (deleted > 0)
        parts.push_back(fmt::format("deletes {}", counted(deleted, "offset")));
    return fmt::format("{}: {}", counted(std::ssize(rows), "partition"),
                       parts.empty() ? "no record is skipped or read again" : someOf(parts, 4));
}

bool isResultOf(const Stored& stored, const Change& change)
{
    return sameValue(stored, change.restore.value_or(Stored{change.offset}));
}

} // namespace tidemark
