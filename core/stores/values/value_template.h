#pragma once

#include "core/stores/name_template.h"

#include <memory>
#include <span>

namespace tidemark {

/// One reading of one offset in a value. Its views point into the value.
struct ValueEntry {
    Names names;
    std::string_view item; ///< The list item that holds it.
};

/// What to do with one entry.
struct ValueEdit {
    Names names;                     ///< With the new offset's text, unless the entry is to be removed.
    const char* oldOffset = nullptr; ///< Where the entry's offset is in the value; null for a new entry.
    std::string_view item;           ///< If given, the list item is exactly this.

    bool removes() const { return names.offset.empty(); }
};

/// Where the offsets are in a value that is more than a number: JSON, a packed list or other text.
/// docs/stores.md has the syntax. Threads can share it.
class ValueTemplate {
public:
    /// An error gives the column.
    static Result<std::shared_ptr<const ValueTemplate>> parse(std::string_view text);
    virtual ~ValueTemplate() = default;

    const std::string& text() const { return m_text; }
    bool has(NameTemplate::Slot slot) const { return m_text.contains(NameTemplate::spelling(slot)); }
    /// Whether a value can hold several offsets.
    virtual bool isList() const = 0;

    /// Appends the entries. False if the value does not fit.
    virtual bool read(std::string_view value, std::vector<ValueEntry>& entries) const = 0;
    /// The value, which must fit, with the edits made and every other byte kept. Empty if nothing is left.
    virtual Result<std::string> patch(std::string_view value, std::span<const ValueEdit> edits) const = 0;
    /// A new value. What the template leaves open comes from `model`, which is empty or fits.
    virtual Result<std::string> create(std::string_view model, std::span<const ValueEdit> edits) const = 0;

private:
    std::string m_text;
};

} // namespace tidemark
