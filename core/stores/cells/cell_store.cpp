#include "core/stores/cells/cell_store.h"

#include "core/kafka/log_offsets.h"
#include "core/stores/cells/attribution.h"
#include "core/stores/cells/codec.h"
#include "core/text/words.h"

namespace tidemark {

/// What the selector pins down, so that the server can skip the rest.
static std::vector<Names> namesToScan(const Layout& layout, const Selector& selector)
{
    const auto choices = [&](NameTemplate::Slot slot, std::string_view constant, const auto& selected) {
        if (!constant.empty() || !layout.has(slot) || selected.empty())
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
    const auto refuse = [&](const std::string& why) {
        return fail(Error::Kind::Usage, "{} {}", spec().text, why);
    };
    if (!layout.group.empty() && key.group != layout.group)
        return refuse(fmt::format("holds only the group {}", printable(layout.group)));
    if (!layout.topic.empty() && key.topic != layout.topic)
        return refuse(fmt::format("holds only the topic {}", layout.topic));
    if (layout.partition && key.partition != layout.partition)
        return refuse(fmt::format("holds only partition {}", *layout.partition));
    if (spec().hasGroups() == key.group.empty())
        return refuse(key.group.empty() ? "needs a group" : "has no groups");
    if (spec().kind == StoreKind::ZooKeeper && key.group.contains('/') &&
        layout.has(NameTemplate::Slot::Group))
        return refuse("cannot hold a group with a / in its name");
    const Names names{key.group, key.topic, key.partition};
    return Cell{layout.key.render(names), layout.field.render(names)};
}

Result<std::string> CellStore::locate(const OffsetKey& key) const
{
    const auto cell = TRY(cellOf(key));
    return printable(cell.field.empty() ? cell.key : fmt::format("{} field {}", cell.key, cell.field));
}

Result<std::vector<Stored>> CellStore::fetch(std::span<const OffsetKey> keys, ClusterView& view)
{
    std::vector<Cell> cells;
    for (const auto& key : keys)
        cells.push_back(TRY(cellOf(key)));
    if (const auto loaded = load(cells, view.wait()); !loaded)
        return within(spec().place(), loaded.error());
    std::vector<Stored> stored;
    stored.reserve(cells.size());
    for (auto& cell : cells)
        stored.push_back(decodeCell(spec().layout, std::move(cell)));
    return stored;
}

Result<std::vector<CellSwap>> CellStore::swapsFor(std::span<const Change> changes) const
{
    std::vector<CellSwap> swaps;
    for (const auto& change : changes) {
        CellSwap next{TRY(cellOf(change.key))};
        if (!change.expected.absent())
            next.expected.bytes = change.expected.bytes;
        next.expected.version = change.expected.version;
        if (!change.deletes())
            next.bytes = change.restore ? change.restore->bytes : encodeOffset(spec().layout, *change.offset);
        swaps.push_back(std::move(next));
    }
    return swaps;
}

std::vector<WriteResult> CellStore::write(std::span<const Change> changes, ClusterView& view)
{
    const auto swaps = swapsFor(changes);
    if (!swaps)
        return {changes.size(), {Outcome::Refused, swaps.error().message}};
    return swap(*swaps, view.wait());
}

} // namespace tidemark
