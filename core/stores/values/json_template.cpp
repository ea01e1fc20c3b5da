// JSON values. Members that the template does not name are passed over, and kept in a write.

#include "core/stores/values/json_shape.h"
#include "core/stores/values/json_spans.h"
#include "core/stores/values/list_editing.h"
#include "core/text/escape.h"
#include "core/text/words.h"
#include <QRegularExpression>

namespace tidemark::values {
namespace {

using Edits = std::span<const ValueEdit* const>;

bool sameKind(const JsonShape& shape, const JsonSpan& span)
{
    return shape.isContainer()
               ? span.isContainer() && span.isObject() == (shape.kind == JsonShape::Kind::Object)
               : !span.isContainer();
}

/// The one child of `span` that stands where `child` does in `shape`; null if there are none or two.
const JsonSpan* counterpart(const JsonShape& shape, const JsonShape& child, const JsonSpan& span)
{
    const JsonSpan* found = nullptr;
    for (auto position = shape.children.data(); const auto& candidate : span) {
        const bool match = span.isObject() ? child.name.matches(candidate.name, {}) : position == &child;
        position += position <= &child ? 1 : 0;
        if (match && std::exchange(found, &candidate))
            return nullptr;
    }
    return found;
}

/// Adds the names that stand beside the way to the offset, such as a "topic" member.
bool bindSides(const JsonShape& shape, const JsonSpan& span, Names& names)
{
    if (!sameKind(shape, span))
        return false;
    if (!shape.isContainer()) {
        int readings = 0;
        if (!shape.holdsOffset)
            shape.text.match(span.text(), Names(names), [&](const Names& read) { names = read, ++readings; });
        return shape.holdsOffset || readings == 1;
    }
    return std::ranges::all_of(shape.children, [&](const JsonShape& child) {
        const auto* found =
            child.holdsNames && !child.holdsOffset ? counterpart(shape, child, span) : nullptr;
        return child.holdsOffset || !child.holdsNames || (found && bindSides(child, *found, names));
    });
}

/// An object may have other members, such as a version, among those that repeat.
bool isItemOf(const JsonShape& list, const JsonSpan& span)
{
    return list.kind == JsonShape::Kind::Array ||
           (list.spine().name.matches(span.name, {}) && (span.isContainer() || !list.spine().isContainer()));
}

bool readEntries(const JsonShape& shape, const JsonSpan& span, ValueEntry entry,
                 std::vector<ValueEntry>& entries)
{
    const auto before = entries.size();
    if (!bindSides(shape, span, entry.names))
        return false;
    if (!shape.isContainer()) {
        shape.text.match(span.text(), entry.names,
                         [&](const Names& names) { entries.push_back({names, entry.item}); });
        return entries.size() > before;
    }
    const auto& spine = shape.spine();
    if (!shape.repeats) {
        const auto* child = counterpart(shape, spine, span);
        return child && readEntries(spine, *child, entry, entries);
    }
    bool fits = true, anyItem = false;
    for (const auto& child : span) {
        if (!isItemOf(shape, child))
            continue;
        anyItem = true;
        bool read = false;
        spine.name.match(child.name, entry.names, [&](const Names& names) {
            read |= readEntries(spine, child, {names, child.whole}, entries);
        });
        fits &= read;
    }
    return fits && (anyItem || span.size == 1 || shape.children.size() > 1);
}

/// Whether a new entry belongs in a list inside this item.
bool belongsIn(const JsonShape& shape, const JsonSpan& span, Names names)
{
    names.offset = {};
    if (!shape.name.matches(span.name, names) || !bindSides(shape, span, names))
        return false;
    return shape.repeats || belongsIn(shape.spine(), *counterpart(shape, shape.spine(), span), names);
}

/// What tells one item of a list from the next.
std::string identityOf(const JsonShape& shape, Names names)
{
    names.offset = {};
    auto identity = shape.name.render(names) + '\n' + shape.text.render(names);
    for (const auto& child : shape.children)
        identity += shape.repeats && child.holdsOffset ? "" : identityOf(child, names);
    return identity;
}

/// A sibling's member that the template leaves open. One that is about the sibling's own partition, such as
/// the start of its range, is made to be about the new entry's.
std::string borrowedValue(const JsonSpan& member, const Names& names)
{
    static const QRegularExpression about("^(?:(.*offset|from|start|until|end)|(partition(?:id)?)|(topic(?:"
                                          "name)?)|((?:consumer)?group(?:id)?))$");
    const auto role = about.match(qt(member.name).toLower().remove('_')).lastCapturedIndex();
    const bool numeric = !member.isContainer() && parseNumber<Offset>(member.text());
    if (role < 1 || (role <= 2 ? !numeric : !member.isQuoted()))
        return std::string(member.value);
    const std::array<std::string, 4> own{std::string(names.offset),
                                         fmt::to_string(names.partition.value_or(0)),
                                         std::string(names.topic), std::string(names.group)};
    std::string text;
    if (member.isQuoted())
        appendJsonString(text, own.at(role - 1).empty() ? member.text() : own.at(role - 1));
    return member.isQuoted() ? text : own.at(role - 1);
}

Result<std::string> makeValue(const JsonShape& shape, const JsonSpan* model, Edits edits);

Result<std::string> makeMember(const JsonShape& parent, const JsonShape& shape, const JsonSpan* model,
                               Edits edits)
{
    auto value = TRY(makeValue(shape, model, edits));
    if (parent.kind == JsonShape::Kind::Array)
        return value;
    const auto name = model && !shape.name.hasNames() ? std::string(model->name)
                                                      : TRY(fillIn(shape.name, edits.front()->names));
    return fmt::format("\"{}\":{}", name, value);
}

Result<> addItems(const JsonShape& list, const JsonSpan* model, Edits edits, ListEditor& editor)
{
    std::vector<std::vector<const ValueEdit*>> items;
    std::unordered_map<std::string, std::size_t> places;
    for (const auto* edit : edits) {
        const auto [place, added] = places.try_emplace(identityOf(list.spine(), edit->names), items.size());
        (added ? items.emplace_back() : items[place->second]).push_back(edit);
    }
    for (const auto& item : items) {
        const bool given = !list.spine().holdsRepeat && !item.front()->item.empty();
        editor.add(given ? item.front()->item : TRY(makeMember(list, list.spine(), model, item)));
    }
    return {};
}

Result<std::string> makeValue(const JsonShape& shape, const JsonSpan* model, Edits edits)
{
    if (model && !shape.holdsOffset && !shape.holdsNames)
        return borrowedValue(*model, edits.front()->names);
    if (!shape.isContainer()) {
        const auto text = TRY(fillIn(shape.text, edits.front()->names));
        return (model ? model->isQuoted() : shape.kind == JsonShape::Kind::Quoted) ? '"' + text + '"' : text;
    }
    const std::string_view brackets = shape.kind == JsonShape::Kind::Object ? "{}" : "[]";
    ListEditor editor(brackets, &brackets[1], ",");
    const JsonSpan* modelItem = nullptr;
    const auto isListed = [&](const JsonShape& child) { return shape.repeats && child.holdsOffset; };
    if (!model) {
        for (const auto& child : shape.children) {
            if (!isListed(child))
                editor.add(TRY(makeMember(shape, child, nullptr, edits)));
        }
    } else {
        std::map<const JsonSpan*, const JsonShape*> shapes;
        for (const auto& child : shape.children) {
            if (!isListed(child))
                shapes.try_emplace(counterpart(shape, child, *model), &child);
        }
        for (const auto& child : *model) {
            if (const auto known = shapes.find(&child); known != shapes.end())
                editor.add(TRY(makeMember(shape, *known->second, &child, edits)));
            else if (shape.repeats && isItemOf(shape, child))
                modelItem = &child;
            else
                editor.add(replaced(child.whole, child.value, borrowedValue(child, edits.front()->names)));
        }
    }
    if (shape.repeats)
        TRY(addItems(shape, modelItem, edits, editor));
    return editor.finish();
}

/// The span's new text, with its name; empty to remove it. A list outside any other stays, though empty.
Result<std::string> patchMember(const JsonShape& shape, const JsonSpan& span, const SortedEdits& edits,
                                std::vector<const ValueEdit*> added, bool removable, const ValueEdit*& made)
{
    if (!shape.isContainer()) {
        std::string text(span.whole);
        shape.text.match(span.text(), {}, [&](const Names& names) {
            if (const auto* edit = edits.at(names.offset))
                text = (made = edit)->removes() ? "" : replaced(span.whole, names.offset, edit->names.offset);
        });
        return text;
    }
    const auto& spine = shape.spine();
    if (!shape.repeats) {
        const auto& child = *counterpart(shape, spine, span);
        const auto text = TRY(patchMember(spine, child, edits, std::move(added), removable, made));
        return text.empty() ? "" : replaced(span.whole, child.whole, text);
    }
    ListEditor editor(span.whole, span.size > 1 ? (*span.begin()).whole.data() : &span.value[1], ",");
    const JsonSpan* model = nullptr;
    for (const auto& child : span) {
        if (!isItemOf(shape, child)) {
            editor.put(child.whole, child.whole);
            continue;
        }
        model = &child;
        std::vector<const ValueEdit*> inside;
        if (spine.holdsRepeat) {
            std::erase_if(added, [&](const ValueEdit* edit) {
                return belongsIn(spine, child, edit->names) && (inside.push_back(edit), true);
            });
        }
        const ValueEdit* edit = nullptr;
        const auto text = TRY(patchMember(spine, child, edits, inside, true, edit));
        editor.put(child.whole, edit && !edit->item.empty() ? edit->item : text);
    }
    TRY(addItems(shape, model, added, editor));
    return removable && editor.empty() && span.size > 1 ? "" : editor.finish();
}

class JsonTemplate final : public ValueTemplate {
public:
    explicit JsonTemplate(JsonShape shape) : m_shape(std::move(shape)) {}

    bool isList() const override { return m_shape.holdsRepeat; }

    bool read(std::string_view value, std::vector<ValueEntry>& entries) const override
    {
        thread_local std::vector<JsonSpan> spans;
        return findJsonSpans(value, spans) && readEntries(m_shape, spans.front(), {{}, value}, entries);
    }

    Result<std::string> patch(std::string_view value, std::span<const ValueEdit> edits) const override
    {
        std::vector<JsonSpan> spans;
        findJsonSpans(value, spans);
        const SortedEdits sorted(edits);
        const ValueEdit* made = nullptr;
        const auto text =
            TRY(patchMember(m_shape, spans.front(), sorted, sorted.added, m_shape.repeats, made));
        return text.empty() ? "" : replaced(value, spans.front().whole, text);
    }

    Result<std::string> create(std::string_view model, std::span<const ValueEdit> edits) const override
    {
        std::vector<JsonSpan> spans;
        return makeValue(m_shape, findJsonSpans(model, spans) ? spans.data() : nullptr,
                         SortedEdits(edits).added);
    }

private:
    JsonShape m_shape;
};

} // namespace

Result<std::shared_ptr<ValueTemplate>> parseJsonTemplate(std::string_view text)
{
    return std::make_shared<JsonTemplate>(TRY(JsonShape::parse(text)));
}

} // namespace tidemark::values
