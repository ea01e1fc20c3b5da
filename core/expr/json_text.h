#pragma once

#include <string>
#include <vector>

namespace tidemark {

/// Why the text is not JSON; empty if it is.
std::string jsonProblem(std::string_view text);

struct JsonChild {
    std::string name; ///< A member's name, or an index.
    std::string step; ///< As an expression spells it: .name, ["a b"] or [0].
    std::string json;
    std::string summary; ///< A scalar's JSON, or a container's size.
    bool container = false;
};

/// The first `most` members or elements of an object or array, in their own order.
std::vector<JsonChild> jsonChildren(std::string_view json, std::size_t most);
/// What a JSON string holds.
std::string jsonText(std::string_view json);

} // namespace tidemark
