#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace tidemark {

/// A JSON value by its place in the text, so that it can be replaced without touching a byte around it.
/// Its descendants follow it in memory.
struct JsonSpan {
    std::string_view name;  ///< A member's name, as it is written.
    std::string_view whole; ///< With the name.
    std::string_view value;
    std::uint32_t size = 1; ///< Itself and its descendants.

    bool isObject() const { return value.front() == '{'; }
    bool isContainer() const { return isObject() || value.front() == '['; }
    bool isQuoted() const { return value.front() == '"'; }
    /// A scalar, less any quotes.
    std::string_view text() const { return isQuoted() ? value.substr(1, value.size() - 2) : value; }

    struct Iterator {
        const JsonSpan* at;
        const JsonSpan& operator*() const { return *at; }
        void operator++() { at += at->size; }
        bool operator==(const Iterator&) const = default;
    };
    /// Over its members or elements.
    Iterator begin() const { return {this + 1}; }
    Iterator end() const { return {this + size}; }
};

/// Fills `spans`, the root first. False unless the text is a valid object or array.
bool findJsonSpans(std::string_view text, std::vector<JsonSpan>& spans);

} // namespace tidemark
