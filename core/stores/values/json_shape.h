#pragma once

// Internal to core/stores/values.

#include "core/stores/name_template.h"

namespace tidemark::values {

/// A parsed JSON template.
struct JsonShape {
    enum class Kind { Bare, Quoted, Object, Array };
    Kind kind = Kind::Bare;
    NameTemplate name; ///< As a member.
    NameTemplate text; ///< Of a scalar.
    std::vector<JsonShape> children;

    bool holdsOffset = false;
    bool holdsNames = false;
    bool repeats = false;     ///< The child that holds the offset stands for any number of them.
    bool holdsRepeat = false; ///< It repeats, or a descendant does.

    bool isContainer() const { return kind == Kind::Object || kind == Kind::Array; }
    /// The child that leads to the offset.
    const JsonShape& spine() const { return *std::ranges::find_if(children, &JsonShape::holdsOffset); }

    static Result<JsonShape> parse(std::string_view text);
};

} // namespace tidemark::values
