#include "core/stores/cells/codec.h"

#include "core/text/words.h"

#include <deque>
#include <limits>

namespace tidemark {
namespace {

constexpr std::size_t largestValue = 16 << 20;

using NameTuple = std::tuple<std::string_view, std::string_view, std::optional<PartitionId>>;

NameTuple tupleOf(const Names& names)
{
    return {names.group, names.topic, names.partition};
}

/// The part of a key that a value of this layout spells out.
NameTuple namesInValue(const Layout& layout, const OffsetKey& key)
{
    using Slot = NameTemplate::Slot;
    const auto has = [&](Slot slot) { return layout.value && layout.value->has(slot); };
    return tupleOf({has(Slot::Group) ? key.group : std::string_view(),
                    has(Slot::Topic) ? key.topic : std::string_view(),
                    has(Slot::Partition) ? std::optional(key.partition) : std::nullopt});
}

bool namesOneTwice(std::span<const ValueEntry> entries)
{
    const auto names = [](const ValueEntry& entry) { return tupleOf(entry.names); };
    if (std::ranges::adjacent_find(entries, std::greater_equal(), names) == entries.end())
        return false;
    std::set<NameTuple> seen;
    return !std::ranges::all_of(entries,
                                [&](const ValueEntry& entry) { return seen.insert(names(entry)).second; });
}

/// Fills `entries`, with the readings of one offset side by side. Returns why the text does not fit.
std::string findEntries(const Layout& layout, std::string_view text, std::vector<ValueEntry>& entries)
{
    entries.clear();
    if (text.empty())
        return layout.isList() ? "" : "the value is empty";
    if (text.size() > largestValue)
        return fmt::format("the value is over {} MB", largestValue >> 20);
    if (!layout.value) {
        entries.push_back({{.offset = text}, text});
        return {};
    }
    if (!layout.value->read(text, entries))
        return fmt::format("the value {} does not fit {}", inQuotes(text), printable(layout.value->text()));
    const auto place = [](const ValueEntry& entry) { return entry.names.offset.data(); };
    if (!std::ranges::is_sorted(entries, {}, place))
        std::ranges::stable_sort(entries, {}, place);
    if (namesOneTwice(entries) || (!layout.isList() && place(entries.front()) != place(entries.back())))
        return fmt::format("the value {} has two offsets for one partition", inQuotes(text));
    return {};
}

Result<> checkNames(const Layout& layout, const OffsetKey& key)
{
    const auto group = std::get<0>(namesInValue(layout, key));
    if (group.find_first_of("\"\\") != std::string_view::npos || printable(group) != group)
        return fail(Error::Kind::Usage, "a value cannot hold the group {}", inQuotes(group));
    return {};
}

/// A name may hold the layout's own separators, and must not make the value read as something else.
Result<> checkResult(const Layout& layout, std::string_view text, std::span<const Change* const> changes)
{
    std::vector<ValueEntry> entries;
    std::set<NameTuple> found;
    const auto problem = findEntries(layout, text, entries);
    for (const auto& entry : entries)
        found.insert(tupleOf(entry.names));
    const auto isAsAsked = [&](const Change* change) {
        return found.contains(namesInValue(layout, change->key)) != change->deletes();
    };
    if (!problem.empty() || !std::ranges::all_of(changes, isAsAsked))
        return fail(Error::Kind::Refused, "the new value {} would not read back", inQuotes(text));
    return {};
}

} // namespace

void decodeOffset(const Layout& layout, std::string_view text, Stored& stored)
{
    const Offset toNext = layout.storesLast ? 1 : 0;
    const auto number = parseNumber<Offset>(text);
    if (number && *number >= -toNext && *number <= std::numeric_limits<Offset>::max() - toNext)
        stored.offset = *number + toNext;
    else
        stored.error = fmt::format("the value {} is not an offset", inQuotes(text));
}

std::string encodeOffset(const Layout& layout, Offset next)
{
    return fmt::to_string(next - (layout.storesLast ? 1 : 0));
}

Stored misplaced(const Stored& stored)
{
    return {.bytes = stored.bytes,
            .error = fmt::format("the value {} is for another partition", inQuotes(stored.bytes))};
}

void decodeCell(const Layout& layout, Cell& cell, const EntrySink& sink)
{
    static constexpr std::array<ValueEntry, 1> nameless{};
    if (!cell.bytes) {
        if (!cell.error.empty())
            sink(nameless, {.version = cell.version, .error = std::move(cell.error)});
        return;
    }
    thread_local std::vector<ValueEntry> entries;
    std::string digits;
    const auto [wrapper, text] = unwrap(*cell.bytes, digits);
    const bool list = layout.isList();
    // A list that cannot be read may hold other partitions' offsets, so nothing replaces it.
    if (auto problem = findEntries(layout, text, entries); !problem.empty())
        return sink(nameless, {{}, std::move(*cell.bytes), cell.version, std::move(problem), !list});
    for (auto first = entries.begin(); first != entries.end();) {
        const auto last = std::find_if(first, entries.end(), [&](const ValueEntry& entry) {
            return entry.names.offset.data() != first->names.offset.data();
        });
        Stored stored{.bytes = list ? wrap(wrapper, first->item).value_or("") : *cell.bytes,
                      .version = cell.version,
                      .replaceable = true};
        decodeOffset(layout, first->names.offset, stored);
        sink({first, last}, std::move(stored));
        first = last;
    }
}

std::vector<Stored> entriesFor(const Layout& layout, Cell cell, std::span<const OffsetKey* const> keys)
{
    std::multimap<NameTuple, std::size_t> places;
    for (const auto* key : keys)
        places.emplace(namesInValue(layout, *key), places.size());
    std::vector<Stored> found(keys.size());
    decodeCell(layout, cell, [&](std::span<const ValueEntry> readings, const Stored& stored) {
        if (readings.front().names.offset.empty())
            std::ranges::fill(found, stored);
        else if (!layout.isList())
            std::ranges::fill(found, misplaced(stored));
        for (const auto& reading : readings) {
            for (auto [at, end] = places.equal_range(tupleOf(reading.names)); at != end; ++at)
                found[at->second] = stored;
        }
    });
    return found;
}

std::optional<ValueModel> ValueModel::of(const Layout& layout, const std::optional<std::string>& bytes)
{
    std::string digits;
    std::vector<ValueEntry> entries;
    const auto [wrapper, text] = unwrap(bytes ? *bytes : std::string_view(), digits);
    if (!findEntries(layout, text, entries).empty() || entries.empty() ||
        !parseNumber<Offset>(entries.front().names.offset))
        return std::nullopt;
    return ValueModel{wrapper, std::string(text)};
}

Result<std::optional<std::string>> patchCell(const Layout& layout, const std::optional<std::string>& bytes,
                                             std::span<const Change* const> changes, const ValueModel& model)
{
    std::deque<std::string> made(1);
    std::vector<ValueEntry> entries;
    auto [wrapper, text] = unwrap(bytes ? *bytes : std::string_view(), made.front());
    const bool fits = !text.empty() && findEntries(layout, text, entries).empty();
    if (const auto& change = *changes.front(); !layout.isList()) {
        if (changes.size() > 1)
            return fail(Error::Kind::Usage, "{} and {} would share one value", describe(change.key),
                        describe(changes[1]->key));
        if (change.deletes())
            return std::nullopt;
        if (change.restore && (!fits || !layout.value || !change.restore->offset))
            return change.restore->bytes;
    }
    if (wrapper == Wrapper::None && !ValueModel::of(layout, bytes))
        wrapper = layout.wrapper.value_or(model.wrapper);

    std::map<NameTuple, const char*> places;
    for (const auto& entry : fits ? std::span(entries) : std::span<ValueEntry>())
        places[tupleOf(entry.names)] = entry.names.offset.data();
    std::vector<ValueEdit> edits;
    for (const auto* change : changes) {
        TRY(checkNames(layout, change->key));
        auto& edit =
            edits.emplace_back(ValueEdit{{change->key.group, change->key.topic, change->key.partition},
                                         places[namesInValue(layout, change->key)]});
        if (change->deletes())
            continue;
        edit.names.offset = made.emplace_back(encodeOffset(layout, change->offset.value_or(0)));
        if (change->restore && (!edit.oldOffset || !change->restore->offset)) {
            const auto item = unwrap(change->restore->bytes, made.emplace_back());
            edit.item = item.text;
            wrapper = fits ? wrapper : item.wrapper;
        }
    }
    if (!fits && std::ranges::all_of(edits, &ValueEdit::removes))
        return bytes;
    const auto patched = !layout.value ? std::string(edits.front().names.offset)
                         : fits        ? TRY(layout.value->patch(text, edits))
                                       : TRY(layout.value->create(model.text, edits));
    if (patched.empty())
        return std::nullopt;
    TRY(checkResult(layout, patched, changes));
    if (auto wrapped = wrap(wrapper, patched))
        return wrapped;
    return fail(Error::Kind::Usage, "a Java Long cannot hold {}", inQuotes(patched));
}

} // namespace tidemark
