#include "core/stores/cells/cell_store.h"

#include "core/kafka/log_offsets.h"
#include "core/stores/cells/attribution.h"
#include "core/stores/cells/codec.h"
#include "core/text/words.h"

#include <ranges>

namespace tidemark {

/// What the selector pins down, so that the server can skip the rest.
static std::vector<Names> namesToScan(const Layout& layout, const Selector& selector)
{
    const auto choices = [&](NameTemplate::Slot slot, std::string_view constant, const auto& selected) {
        if (!constant.empty() || !(layout.key.has(slot) || layout.field.has(slot)) || selected.empty())
            return std::vector{constant};
        return std::vector<std::string_view>(selected.begin(), selected.end());
    };
    const auto groups = choices(NameTemplate::Slot::Group, layout.group, selector.groups);
    const auto topics = choices(NameTemplate::Slot::Topic, layout.topic, selector.topics);
    constexpr std::size_t mostPatterns = 64;
    if (groups.size() * topics.size() > mostPatterns)
        return {layout.constants()};
    std::vector<Names> wanted;
    for (const auto group : groups) {
        for (const auto topic : topics)
            wanted.push_back({group, topic, layout.partition});
    }
    return wanted;
}

Result<Reading> CellStore::read(const Selector& selector, ClusterView& view)
{
    const auto& layout = spec().layout;
    std::unique_ptr<Attribution> attribution;
    std::vector<std::vector<Cell>> pages;
    const auto attributePages = [&]() -> Result<> {
        if (!attribution)
            attribution = Attribution::create(layout, selector, *TRY(view.facts()));
        for (auto& page : std::exchange(pages, {})) {
            for (auto& cell : page)
                attribution->add(cell);
        }
        return {};
    };
    // Pages are worked on while the server finds the next, but the scan never waits for Kafka.
    const auto closed = scan(
        namesToScan(layout, selector),
        [&](std::vector<Cell> page) {
            pages.push_back(std::move(page));
            if (view.factsReady())
                std::ignore = attributePages();
        },
        view.wait());
    if (!closed)
        return within(spec().place(), closed.error());
    TRY(attributePages());
    auto reading = attribution->finish([&](const auto& topics) { return kafka::watermarks(view, topics); });
    if (!closed->empty())
        reading.problems.push_back(
            {Error::Kind::Denied, fmt::format("{}: cannot list {}", spec().place(), someOf(*closed))});
    else if (reading.groups.empty() && selector.groups.empty() && selector.topics.empty())
        reading.notes.push_back(fmt::format("No offsets match {}.", printable(layout.key.render())));
    return reading;
}

Result<Cell> CellStore::cellOf(const OffsetKey& key) const
{
    const auto& layout = spec().layout;
    TRY(spec().admit(key));
    if (spec().kind == StoreKind::ZooKeeper && key.group.contains('/') &&
        layout.has(NameTemplate::Slot::Group))
        return fail(Error::Kind::Usage, "{} cannot hold a group with a / in its name", spec().text);
    const Names names{key.group, key.topic, key.partition};
    return Cell{layout.key.render(names), layout.field.render(names)};
}

Result<std::string> CellStore::locate(const OffsetKey& key) const
{
    const auto cell = TRY(cellOf(key));
    return printable(cell.field.empty() ? cell.key : fmt::format("{} field {}", cell.key, cell.field));
}

Result<CellStore::CellGroups> CellStore::cellsOf(std::span<const OffsetKey> keys) const
{
    CellGroups groups;
    std::map<std::pair<std::string, std::string>, std::size_t> places;
    for (std::size_t index = 0; index < keys.size(); ++index) {
        auto cell = TRY(cellOf(keys[index]));
        const auto [place, added] = places.try_emplace({cell.key, cell.field}, places.size());
        if (added) {
            groups.cells.push_back(std::move(cell));
            groups.members.emplace_back();
        }
        groups.members[place->second].push_back(index);
    }
    return groups;
}

Result<std::vector<Stored>> CellStore::fetch(std::span<const OffsetKey> keys, ClusterView& view)
{
    auto groups = TRY(cellsOf(keys));
    if (const auto loaded = load(groups.cells, view.wait()); !loaded)
        return within(spec().place(), loaded.error());
    return storedIn(groups, keys);
}

std::vector<Stored> CellStore::storedIn(const CellGroups& groups, std::span<const OffsetKey> keys) const
{
    std::vector<Stored> stored(keys.size());
    for (std::size_t index = 0; index < groups.cells.size(); ++index) {
        const auto& members = groups.members[index];
        const auto own = members | std::views::transform([&](std::size_t member) { return &keys[member]; });
        auto found = entriesFor(spec().layout, groups.cells[index], std::vector(own.begin(), own.end()));
        for (std::size_t member = 0; member < members.size(); ++member)
            stored[members[member]] = std::move(found[member]);
    }
    return stored;
}

} // namespace tidemark
