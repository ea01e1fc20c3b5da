#include "core/expr/syntax.h"
#include "core/expr/tokens.h"
#include "core/text/times.h"
#include "core/text/words.h"

#include <re2/re2.h>

#include <ranges>

namespace tidemark::expr {
namespace {

constexpr int deepestExpression = 100;
/// Each of these can take megabytes.
constexpr std::size_t mostPatterns = 100, mostJsonCalls = 32;
constexpr std::size_t mostFields = 1000;

Node nodeOf(Op op, Node operand, Literal literal = {})
{
    Node node{.op = op, .literal = std::move(literal)};
    node.operands.push_back(std::move(operand));
    return node;
}

class Parser {
public:
    Parser(std::string_view source, std::vector<Token> tokens, Program& program)
        : m_source(source), m_tokens(std::move(tokens)), m_program(program)
    {
    }

    Result<> where()
    {
        m_program.where = TRY(either());
        return expectEnd();
    }

    Result<> select()
    {
        do {
            if (m_program.select.size() == mostFields)
                return overLimit(mostFields, "fields");
            const auto first = peek();
            std::string name;
            if (peek().kind != Token::Kind::End && m_tokens[m_next + 1].text == "=") {
                const auto* quoted = std::get_if<std::string>(&first.literal);
                if (!quoted && first.kind != Token::Kind::Word)
                    return expected("a name");
                name = quoted ? *quoted : first.text;
                m_next += 2;
            }
            auto node = TRY(either());
            if (name.empty())
                name = node.op == Op::Member
                           ? std::get<std::string>(node.literal)
                           : std::string(trimmed({first.text.begin(), peek().text.begin()}));
            if (std::ranges::count(m_program.select | std::views::keys, name) > 0)
                return errorAt(
                    m_source, first.text,
                    fmt::format("two fields are called {}; rename one, as in other = …", inQuotes(name)));
            m_program.select.emplace_back(name, std::move(node));
        } while (accept(","));
        return expectEnd();
    }

private:
    const Token& peek() const { return m_tokens[m_next]; }
    bool accept(std::string_view text)
    {
        const bool found = peek().kind != Token::Kind::Literal && peek().text == text;
        m_next += found ? 1 : 0;
        return found;
    }
    std::unexpected<Error> expected(std::string_view what) const
    {
        return errorAt(m_source, peek().text,
                       peek().text == "=" ? "compare with ==, not =" : fmt::format("expected {}", what));
    }
    Result<> expect(std::string_view text) { return accept(text) ? Result<>() : expected(text); }
    Result<> expectEnd() const
    {
        return peek().kind == Token::Kind::End ? Result<>() : expected("an operator, or the end");
    }
    std::unexpected<Error> overLimit(std::size_t most, std::string_view things) const
    {
        return errorAt(
            m_source, peek().text,
            fmt::format("an expression has at most {} {}", grouped(static_cast<std::int64_t>(most)), things));
    }
    Result<> descend()
    {
        if (m_depth++ > deepestExpression)
            return errorAt(m_source, peek().text,
                           fmt::format("an expression nests at most {} deep", deepestExpression));
        return {};
    }

    Result<Node> chain(Op op, std::string_view word, Result<Node> (Parser::*operand)())
    {
        auto first = TRY((this->*operand)());
        if (peek().text != word)
            return first;
        auto node = nodeOf(op, std::move(first));
        while (accept(word))
            node.operands.push_back(TRY((this->*operand)()));
        return node;
    }
    Result<Node> either() { return chain(Op::Or, "or", &Parser::both); }
    Result<Node> both() { return chain(Op::And, "and", &Parser::negation); }

    Result<Node> negation()
    {
        const int depth = m_depth;
        TRY(descend());
        auto node = accept("not") ? nodeOf(Op::Not, TRY(negation())) : TRY(comparison());
        m_depth = depth;
        return node;
    }

    Result<Node> comparison()
    {
        static const std::map<std::string_view, Op> operators{
            {"==", Op::Equal},          {"!=", Op::NotEqual},     {"<", Op::Less},
            {"<=", Op::LessOrEqual},    {">", Op::Greater},       {">=", Op::GreaterOrEqual},
            {"contains", Op::Contains}, {"matches", Op::Matches}, {"in", Op::In}};
        auto left = TRY(path());
        const auto found = operators.find(peek().text);
        if (found == operators.end())
            return left;
        ++m_next;
        const auto place = peek().text;
        auto node = nodeOf(found->second, std::move(left));
        const auto& right =
            node.operands.emplace_back(node.op == Op::In && accept("[") ? TRY(list()) : TRY(path()));
        if (node.op != Op::Matches && node.op != Op::Contains)
            TRY(matchLiteralsTo(node.operands[0].op, node.operands[1], place));
        if (node.op != Op::Matches)
            return node;
        const auto* pattern = right.op == Op::Literal ? std::get_if<std::string>(&right.literal) : nullptr;
        if (!pattern)
            return errorAt(m_source, place, "expected a regular expression in quotes");
        if (++m_patterns > mostPatterns)
            return overLimit(mostPatterns, "regular expressions");
        node.pattern = std::make_shared<RE2>(*pattern, RE2::Quiet);
        if (!node.pattern->ok())
            return errorAt(m_source, place, "bad regular expression: " + node.pattern->error());
        return node;
    }

    /// Text would never equal a root that is always a number, and the search would find nothing in silence.
    Result<> matchLiteralsTo(Op root, Node& other, std::string_view place) const
    {
        for (auto& item : other.op == Op::List ? std::span(other.operands) : std::span(&other, 1)) {
            const auto* text = item.op == Op::Literal ? std::get_if<std::string>(&item.literal) : nullptr;
            if (!text || (root != Op::Timestamp && root != Op::Offset && root != Op::Partition))
                continue;
            const auto time = parseTime(*text);
            if (root != Op::Timestamp || !time)
                return errorAt(m_source, place,
                               root == Op::Timestamp ? time.error().message
                                                     : "expected a number, without quotes");
            item.literal = millisOf(*time);
        }
        return {};
    }

    Result<Node> list()
    {
        Node node{Op::List};
        while (!accept("]")) {
            if (!node.operands.empty() && !accept(","))
                return expected(", or ]");
            node.operands.push_back(TRY(path()));
        }
        return node;
    }

    Result<Node> path()
    {
        const int depth = m_depth;
        auto node = TRY(primary());
        while (peek().text == "." || peek().text == "[") {
            TRY(descend());
            m_program.entersValue |= node.op == Op::Value;
            if (accept(".")) {
                if (peek().kind != Token::Kind::Word)
                    return expected("a member's name; write an unusual one as [\"name\"]");
                node = stepFrom(std::move(node), std::string(m_tokens[m_next++].text));
                continue;
            }
            ++m_next;
            const auto& step = peek().literal;
            if (!std::holds_alternative<std::string>(step) && !std::holds_alternative<std::int64_t>(step))
                return expected("a name in quotes, or an index");
            node = stepFrom(std::move(node), step);
            ++m_next;
            TRY(expect("]"));
        }
        m_depth = depth;
        return node;
    }

    Node stepFrom(Node start, const Literal& step)
    {
        const auto* name = std::get_if<std::string>(&step);
        const auto op = name ? Op::Member : Op::Index;
        const auto [known, added] = m_program.steps.try_emplace(
            {start.op, start.slot, op, name ? *name : fmt::to_string(std::get<std::int64_t>(step))},
            m_program.steps.size());
        auto node = nodeOf(op, std::move(start), step);
        node.slot = known->second;
        return node;
    }

    Result<Node> primary()
    {
        static const std::map<std::string_view, Node> words{{"key", {Op::Key}},
                                                            {"value", {Op::Value}},
                                                            {"headers", {Op::Headers}},
                                                            {"topic", {Op::Topic}},
                                                            {"partition", {Op::Partition}},
                                                            {"offset", {Op::Offset}},
                                                            {"timestamp", {Op::Timestamp}},
                                                            {"true", {.literal = true}},
                                                            {"false", {.literal = false}},
                                                            {"null", {.literal = nullptr}}};
        if (peek().kind == Token::Kind::Literal)
            return Node{.literal = m_tokens[m_next++].literal};
        if (const auto found = words.find(peek().text); found != words.end()) {
            ++m_next;
            m_program.usesHeaders |= found->second.op == Op::Headers;
            return found->second;
        }
        const bool json = accept("json"), exists = !json && accept("exists");
        if (!accept("("))
            return expected(json || exists ? "("
                                           : "key, value, headers, topic, partition, offset, timestamp, a "
                                             "number, or text in quotes");
        auto inner = TRY(either());
        TRY(expect(")"));
        if (!json)
            return exists ? nodeOf(Op::Exists, std::move(inner)) : inner;
        m_program.entersValue |= inner.op == Op::Value;
        auto& calls = m_program.jsonCalls;
        const std::size_t slot = std::ranges::find(calls, inner) - calls.begin();
        if (slot == mostJsonCalls)
            return overLimit(mostJsonCalls, "different calls of json()");
        if (slot == calls.size())
            calls.push_back(inner);
        auto node = nodeOf(Op::Json, std::move(inner));
        node.slot = slot;
        return node;
    }

    std::string_view m_source;
    std::vector<Token> m_tokens;
    Program& m_program;
    std::size_t m_next = 0;
    int m_depth = 0;
    std::size_t m_patterns = 0;
};

} // namespace

Result<> parseWhere(std::string_view text, Program& program)
{
    return Parser(text, TRY(tokenize(text)), program).where();
}

Result<> parseSelect(std::string_view text, Program& program)
{
    return Parser(text, TRY(tokenize(text)), program).select();
}

} // namespace tidemark::expr
