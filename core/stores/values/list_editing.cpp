#include "core/stores/values/list_editing.h"

namespace tidemark::values {

std::string replaced(std::string_view whole, std::string_view part, std::string_view replacement)
{
    return std::string(whole).replace(part.data() - whole.data(), part.size(), replacement);
}

Result<std::string> fillIn(const NameTemplate& text, const Names& names)
{
    if (!text.isComplete(names))
        return fail(Error::Kind::Refused,
                    "a new value needs {}, and only the job knows that part; spell it out in value=",
                    text.render(names));
    return text.render(names);
}

SortedEdits::SortedEdits(std::span<const ValueEdit> edits)
{
    for (const auto& edit : edits) {
        if (edit.oldOffset)
            existing[edit.oldOffset] = &edit;
        else if (!edit.removes())
            added.push_back(&edit);
    }
}

const ValueEdit* SortedEdits::at(std::string_view offset) const
{
    const auto found = existing.find(offset.data());
    return found == existing.end() ? nullptr : found->second;
}

ListEditor::ListEditor(std::string_view whole, const char* first, std::string separator)
    : m_whole(whole), m_copied(first), m_separator(std::move(separator)), m_text(whole.begin(), first)
{
}

void ListEditor::put(std::string_view item, std::string_view replacement)
{
    if (const std::string_view gap(m_copied, item.begin()); !gap.empty())
        m_separator = gap;
    m_copied = item.end();
    if (!replacement.empty())
        add(replacement);
}

void ListEditor::add(std::string_view item)
{
    m_text.append(m_kept++ == 0 ? "" : m_separator).append(item);
}

std::string ListEditor::finish() const
{
    return m_text + std::string(m_copied, m_whole.end());
}

} // namespace tidemark::values
