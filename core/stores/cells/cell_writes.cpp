// How changes of offsets become swaps of cells.

#include "core/stores/cells/cell_store.h"
#include "core/stores/cells/codec.h"
#include "core/text/words.h"

#include <ranges>

namespace tidemark {

Result<CellStore::CellGroups> CellStore::cellsOf(std::span<const Change> changes) const
{
    auto groups = TRY(cellsOf(keysOf(changes)));
    for (std::size_t index = 0; index < groups.cells.size(); ++index) {
        const auto& expected = changes[groups.members[index].front()].expected;
        if (!expected.absent())
            groups.cells[index].bytes = expected.bytes;
        groups.cells[index].version = expected.version;
    }
    return groups;
}

std::vector<CellSwap> CellStore::roughSwaps(std::span<const Change> changes) const
{
    std::vector<CellSwap> swaps;
    for (const auto& cell : cellsOf(changes).value_or(CellGroups()).cells)
        swaps.push_back({cell, cell.bytes.value_or("")});
    return swaps;
}

/// A job that reads Java's wrappers breaks on a plain number, and Storm on JSON that lacks its own members.
Result<ValueModel> CellStore::findModel(const OffsetKey& key, const Wait& wait)
{
    const auto& layout = spec().layout;
    std::optional<ValueModel> own, other;
    bool othersDiffer = false;
    const std::array wanted{Names{layout.group, key.topic, layout.partition}};
    const auto scanned = scan(
        wanted,
        [&](const std::vector<Cell>& page) {
            for (const auto& cell : page) {
                const auto model = own ? std::nullopt : ValueModel::of(layout, cell.bytes);
                const Names ours{key.group, key.topic};
                othersDiffer |= model && other && model->wrapper != other->wrapper;
                if (model)
                    (layout.key.matches(cell.key, ours) && layout.field.matches(cell.field, ours) ? own
                                                                                                  : other) =
                        model;
            }
        },
        wait);
    if (!scanned && scanned.error().kind != Error::Kind::Denied)
        return std::unexpected(scanned.error());
    if (!own && othersDiffer && !layout.wrapper)
        return fail(Error::Kind::Refused,
                    "some groups store Java objects and others text, so a new one needs "
                    "encoding=text, java-string or java-long in the store string");
    return own.value_or(other.value_or(ValueModel()));
}

Result<std::vector<CellSwap>> CellStore::swapsFor(const CellGroups& groups, std::span<const Change> changes,
                                                  const Wait& wait)
{
    const auto& layout = spec().layout;
    std::map<std::string_view, ValueModel> models; // by group
    const auto groupOf = [&](std::size_t cell) -> const auto& {
        return changes[groups.members[cell].front()].key.group;
    };
    for (std::size_t index = 0; index < groups.cells.size(); ++index) {
        if (const auto model = models.contains(groupOf(index))
                                   ? std::nullopt
                                   : ValueModel::of(layout, groups.cells[index].bytes))
            models[groupOf(index)] = *model;
    }
    std::vector<CellSwap> swaps;
    std::optional<ValueModel> found;
    for (std::size_t index = 0; index < groups.cells.size(); ++index) {
        std::vector<const Change*> own;
        for (const auto member : groups.members[index])
            own.push_back(&changes[member]);
        const auto isNew = [](const Change* change) { return change->offset && !change->restore; };
        auto model = models.find(groupOf(index));
        if (model == models.end() && std::ranges::any_of(own, isNew) && (layout.value || !layout.wrapper)) {
            // One look serves an edit of very many groups.
            constexpr std::size_t mostLooks = 16;
            if (!found || models.size() < mostLooks)
                found = TRY(findModel(own.front()->key, wait));
            model = models.emplace(groupOf(index), *found).first;
        }
        const auto& cell = groups.cells[index];
        swaps.push_back({cell, TRY(patchCell(layout, cell.bytes, own,
                                             model == models.end() ? ValueModel() : model->second))});
    }
    return swaps;
}

/// Loads lists afresh, and gives the first change whose own entry is not as it expects.
Result<std::optional<std::size_t>> CellStore::reloadLists(CellGroups& groups, std::span<const Change> changes,
                                                          const Wait& wait)
{
    for (auto& cell : groups.cells)
        cell = {std::move(cell.key), std::move(cell.field)};
    TRY(load(groups.cells, wait));
    const auto stored = storedIn(groups, keysOf(changes));
    for (std::size_t index = 0; index < changes.size(); ++index) {
        if (!sameValue(stored[index], changes[index].expected) ||
            (!stored[index].error.empty() && !stored[index].replaceable))
            return index;
    }
    return std::nullopt;
}

std::vector<WriteResult> CellStore::writeBy(const Swapper& swapper, std::span<const Change> changes,
                                            const Wait& wait)
{
    const auto attempt = [&]() -> Result<std::pair<std::vector<WriteResult>, bool>> {
        auto groups = TRY(cellsOf(changes));
        if (const auto moved =
                spec().layout.isList() ? TRY(reloadLists(groups, changes, wait)) : std::nullopt)
            return std::pair(conflictAt(*moved, changes.size()), false);
        const auto byCell = swapper(TRY(swapsFor(groups, changes, wait)));
        auto results = changes.empty() ? byCell : std::vector<WriteResult>(changes.size());
        for (std::size_t index = 0; index < groups.cells.size(); ++index) {
            for (const auto member : groups.members[index])
                results[member] = byCell[index];
        }
        const auto any = [&](Outcome outcome) {
            return std::ranges::count(byCell, outcome, &WriteResult::outcome) > 0;
        };
        // Another runner may have moved only its own partitions in the same list.
        return std::pair(results, spec().layout.isList() && any(Outcome::Conflict) && !any(Outcome::Applied));
    };
    constexpr int mostAttempts = 20;
    for (int attempts = 1;; ++attempts) {
        const auto outcome = attempt();
        if (!outcome)
            return {std::max<std::size_t>(changes.size(), 1),
                    {Outcome::Refused, within(spec().place(), outcome.error()).error().message,
                     outcome.error().kind != Error::Kind::Unreachable}};
        if (!outcome->second || attempts == mostAttempts)
            return outcome->first;
    }
}

Result<> CellStore::rehearse(std::span<const Change> changes, const Wait& wait)
{
    auto groups = TRY(cellsOf(changes));
    if (const auto moved = spec().layout.isList() ? TRY(reloadLists(groups, changes, wait)) : std::nullopt;
        moved)
        return {}; // the guard will say so
    if (const auto swaps = swapsFor(groups, changes, wait); !swaps)
        return within(spec().place(), swaps.error());
    return {};
}

std::vector<WriteResult> CellStore::write(std::span<const Change> changes, ClusterView& view)
{
    return writeBy([&](std::span<const CellSwap> swaps) { return swap(swaps, view.wait()); }, changes,
                   view.wait());
}

} // namespace tidemark
