#pragma once

// Internal to core/expr.

#include "core/expr/syntax.h"

namespace tidemark::expr {

/// Texts that a value must hold for a condition to be true. Looking for them is far quicker than parsing.
/// For one thread.
class Needles {
public:
    void collect(const Node& condition);
    /// True only if the condition is certain to be false.
    bool ruleOut(std::string_view value);
    /// That rules the value out unless it spells the text with \u.
    bool oneIsAbsent(std::string_view value);

private:
    std::vector<std::string> m_texts;
};

} // namespace tidemark::expr
