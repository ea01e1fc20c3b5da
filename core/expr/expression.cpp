#include "core/expr/expression.h"

#include "core/expr/syntax.h"
#include "core/text/words.h"

namespace tidemark {

Result<Expressions> Expressions::compile(std::string_view where, std::string_view select)
{
    auto program = std::make_shared<expr::Program>();
    if (const auto parsed = trimmed(where).empty() ? Result<>() : expr::parseWhere(where, *program); !parsed)
        return within("where", parsed.error());
    if (const auto parsed = trimmed(select).empty() ? Result<>() : expr::parseSelect(select, *program);
        !parsed)
        return within("select", parsed.error());
    Expressions expressions;
    expressions.m_program = std::move(program);
    return expressions;
}

bool Expressions::filters() const
{
    return m_program && m_program->where;
}

bool Expressions::selects() const
{
    return m_program && !m_program->select.empty();
}

bool Expressions::usesHeaders() const
{
    return m_program && m_program->usesHeaders;
}

bool Expressions::entersValue() const
{
    return m_program && m_program->entersValue;
}

} // namespace tidemark
