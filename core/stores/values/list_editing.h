#pragma once

// Internal to core/stores/values.

#include "core/stores/values/value_template.h"

#include <unordered_map>

namespace tidemark::values {

Result<std::shared_ptr<ValueTemplate>> parseTextTemplate(std::string_view text);
Result<std::shared_ptr<ValueTemplate>> parseJsonTemplate(std::string_view text);

/// `whole` with `part`, a view into it, replaced.
std::string replaced(std::string_view whole, std::string_view part, std::string_view replacement);
/// Fails if the template has a <wildcard>, whose value only the job knows.
Result<std::string> fillIn(const NameTemplate& text, const Names& names);

/// The edits of a patch: those of entries that exist by their place, and the new ones.
struct SortedEdits {
    explicit SortedEdits(std::span<const ValueEdit> edits);
    const ValueEdit* at(std::string_view offset) const;

    std::unordered_map<const char*, const ValueEdit*> existing;
    std::vector<const ValueEdit*> added;
};

/// Rewrites the items of a list in order, keeping the bytes before, between and after them.
class ListEditor {
public:
    /// `first` is where the first item is or would be.
    ListEditor(std::string_view whole, const char* first, std::string separator);

    /// An empty replacement removes the item.
    void put(std::string_view item, std::string_view replacement);
    void add(std::string_view item);
    bool empty() const { return m_kept == 0; }
    std::string finish() const;

private:
    std::string_view m_whole;
    const char* m_copied;
    std::string m_separator, m_text;
    std::size_t m_kept = 0;
};

} // namespace tidemark::values
