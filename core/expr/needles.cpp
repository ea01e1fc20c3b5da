#include "core/expr/needles.h"

#include "core/text/words.h"

namespace tidemark::expr {

static bool leadsIntoValue(const Node& node)
{
    if (node.op != Op::Member && node.op != Op::Index && node.op != Op::Json)
        return false;
    return node.operands[0].op == Op::Value || leadsIntoValue(node.operands[0]);
}

/// JSON spells any other character as itself, or with \u.
static std::string longestPlainRun(std::string_view text)
{
    std::string_view longest;
    for (const auto* at = text.begin(); at != text.end();) {
        const std::string_view run(at, std::find_if(at, text.end(), [](unsigned char c) {
                                       return c < ' ' || c == '"' || c == '\\' || c == '/';
                                   }));
        longest = run.size() > longest.size() ? run : longest;
        at = std::min(run.end() + 1, text.end());
    }
    return std::string(longest);
}

void Needles::collect(const Node& node)
{
    if (node.op == Op::And) {
        for (const auto& operand : node.operands)
            collect(operand);
    } else if (node.op == Op::Equal || node.op == Op::Contains) {
        const bool swapped = node.op == Op::Equal && node.operands[0].op == Op::Literal;
        const auto &path = node.operands[swapped ? 1 : 0], &literal = node.operands[swapped ? 0 : 1];
        const auto* text = literal.op == Op::Literal ? std::get_if<std::string>(&literal.literal) : nullptr;
        if (text && leadsIntoValue(path))
            m_texts.push_back(longestPlainRun(*text));
    }
}

bool Needles::ruleOut(std::string_view value)
{
    // What is plainly not JSON goes the long way, which counts it.
    if (!value.starts_with('{') && !value.starts_with('['))
        return false;
    return oneIsAbsent(value) && !containsText(value, "\\u");
}

bool Needles::oneIsAbsent(std::string_view value)
{
    const auto absent =
        std::ranges::find_if_not(m_texts, [&](const std::string& text) { return containsText(value, text); });
    if (absent == m_texts.end())
        return false;
    // The rarest drifts to the front.
    if (absent != m_texts.begin())
        std::iter_swap(absent, absent - 1);
    return true;
}

} // namespace tidemark::expr
