#pragma once

#include <optional>
#include <string>

namespace tidemark {

/// What surrounds a value's text. ZkClient and Spring write Java's serialised form by default.
enum class Wrapper { None, JavaString, JavaLong };

/// As the store string's `encoding` spells it.
std::string_view nameOf(Wrapper wrapper);

struct Unwrapped {
    Wrapper wrapper = Wrapper::None;
    std::string_view text;
};

/// Bytes that are not a whole Java String or Long are their own text. A Long's digits go in `buffer`.
Unwrapped unwrap(std::string_view bytes, std::string& buffer);
/// Nothing if a Long cannot hold the text.
std::optional<std::string> wrap(Wrapper wrapper, std::string_view text);

} // namespace tidemark
