#include "core/expr/needles.h"
#include "core/expr/plain_json.h"
#include "core/expr/value.h"
#include "core/text/escape.h"
#include "core/text/words.h"

#include <re2/re2.h>

#include <ranges>

namespace tidemark::expr {
namespace {

using Kind = Value::Kind;

/// Text that is parsed at most once a record, and only if it is needed.
struct LazyDocument {
    Document document;
    std::uint64_t parsedFor = 0, rootFor = 0;
    simdjson::error_code error = simdjson::SUCCESS;
    Element element;
    Value root;
};

/// Paths that begin alike share their steps.
struct Step {
    std::uint64_t takenFor = 0;
    bool found = false;
    Element element;
};

class TreeEvaluator final : public Evaluator {
public:
    explicit TreeEvaluator(const Expressions& expressions)
        : m_program(programOf(expressions) ? programOf(expressions) : std::make_shared<Program>()),
          m_calls(m_program->jsonCalls.size()), m_steps(m_program->steps.size())
    {
        if (m_program->where)
            m_needles.collect(*m_program->where);
        for (const auto& name : m_program->select | std::views::keys) {
            auto& lead = m_leads.emplace_back(m_leads.empty() ? "{" : ",");
            appendJsonString(lead, name);
            lead += ':';
        }
    }

    bool matches() override
    {
        if (!m_program->where)
            return true;
        const bool ruledOut =
            m_ruledOutFor == m_serial ||
            (m_value.parsedFor != m_serial && m_record->value && m_needles.ruleOut(*m_record->value));
        return !ruledOut && test(*m_program->where);
    }

    void select(std::string& out) override
    {
        for (auto lead = m_leads.begin(); const auto& node : m_program->select | std::views::values) {
            out += *lead++;
            appendJson(out, evaluate(node));
        }
        out += '}';
    }

    std::vector<std::optional<std::string>> fields() override
    {
        std::vector<std::optional<std::string>> texts;
        for (const auto& node : m_program->select | std::views::values) {
            const auto value = evaluate(node);
            auto& text = texts.emplace_back();
            if (value.kind == Kind::Text)
                text = value.text;
            else if (!value.missing())
                appendJson(text.emplace(), value);
        }
        return texts;
    }

    bool valueIsJson() override
    {
        const auto& value = m_record->value;
        if (value && m_needles.oneIsAbsent(*value) && m_plainJson.accepts(*value)) {
            m_ruledOutFor = m_serial;
            return true;
        }
        parse(m_value, value);
        return !m_value.error;
    }

private:
    void parse(LazyDocument& lazy, const Bytes& text) const
    {
        if (std::exchange(lazy.parsedFor, m_serial) != m_serial)
            lazy.error = text ? lazy.document.parse(*text).get(lazy.element) : simdjson::SUCCESS;
    }

    const Value& parsed(LazyDocument& lazy, const Bytes& text) const
    {
        if (std::exchange(lazy.rootFor, m_serial) != m_serial) {
            parse(lazy, text);
            if (text && !lazy.error)
                new (&lazy.root)
                    Value(Value::of(lazy.element)); // in place: a copy would wait for these stores
            else
                lazy.root = {text ? Kind::Missing : Kind::Null};
        }
        return lazy.root;
    }

    static bool isRaw(const Node& node) { return node.op == Op::Key || node.op == Op::Value; }
    const Bytes& rawOf(const Node& node) const
    {
        return node.op == Op::Key ? m_record->key : m_record->value;
    }
    const Value& jsonOf(const Node& node)
    {
        return parsed(node.op == Op::Key ? m_key : m_value, rawOf(node));
    }

    /// A key or value that a path steps into. Text that is not JSON has no paths.
    const Value& entered(const Node& node)
    {
        const auto& json = jsonOf(node);
        m_metNonJson |= node.op == Op::Value && json.missing();
        return json;
    }

    const Value& callJson(const Node& call)
    {
        auto& lazy = m_calls[call.slot];
        if (lazy.rootFor == m_serial)
            return lazy.root;
        const auto& argument = call.operands[0];
        const auto inner = isRaw(argument) ? entered(argument) : evaluate(argument);
        return inner.kind == Kind::Text ? parsed(lazy, inner.text) : lazy.root = inner;
    }

    /// Walks a path through JSON, and makes no Value of the steps on the way. Null if it leads nowhere.
    const Element* follow(const Node& node)
    {
        if (node.op == Op::Member || node.op == Op::Index) {
            auto& step = m_steps[node.slot];
            if (std::exchange(step.takenFor, m_serial) != m_serial) {
                const auto* from = follow(node.operands[0]);
                step.found =
                    from && (node.op == Op::Member
                                 ? findMember(*from, std::get<std::string>(node.literal), step.element)
                                 : findItem(*from, std::get<std::int64_t>(node.literal), step.element));
            }
            return step.found ? &step.element : nullptr;
        }
        if (!isRaw(node) && node.op != Op::Json)
            return nullptr;
        const auto& start = (isRaw(node) ? entered(node) : callJson(node)).element;
        return start ? &*start : nullptr;
    }

    /// A whole key or value is JSON or text, whichever it is compared with: key == "7" and key == 7 both
    /// hold.
    Value operand(const Node& node, bool againstText)
    {
        if (!isRaw(node))
            return evaluate(node);
        const auto& raw = rawOf(node);
        const bool quoted = raw && raw->starts_with('"') && (node.op == Op::Value || m_keyIsJson);
        return (againstText && !quoted) || jsonOf(node).missing() ? Value::ofText(raw) : jsonOf(node);
    }

    Value header(std::string_view name) const
    {
        const auto headers = m_record->headers | std::views::reverse;
        const auto found = std::ranges::find(headers, name, &Header::name);
        return found == headers.end() ? Value() : Value::ofText(found->value);
    }

    static Value literalValue(const Literal& literal)
    {
        return std::visit(
            []<class T>(const T& value) {
                if constexpr (std::is_same_v<T, std::string>)
                    return Value::ofText(value);
                else if constexpr (std::is_same_v<T, bool>)
                    return Value::ofBool(value);
                else if constexpr (std::is_arithmetic_v<T>)
                    return Value{Kind::Number, static_cast<long double>(value)};
                else
                    return Value{Kind::Null};
            },
            literal);
    }

    Value evaluate(const Node& node)
    {
        const auto number = [](std::int64_t value) {
            return Value{Kind::Number, static_cast<long double>(value)};
        };
        switch (node.op) {
        case Op::Literal: return literalValue(node.literal);
        case Op::Key: return operand(node, !m_keyIsJson);
        case Op::Value: return operand(node, false);
        case Op::Headers: return {Kind::Headers};
        case Op::Topic: return Value::ofText(m_record->topic);
        case Op::Partition: return number(m_record->partition);
        case Op::Offset: return number(m_record->offset);
        case Op::Timestamp: return m_record->timestamp ? number(millisOf(*m_record->timestamp)) : Value();
        case Op::Member:
            if (node.operands[0].op == Op::Headers)
                return header(std::get<std::string>(node.literal));
            [[fallthrough]];
        case Op::Index: {
            const auto* element = follow(node);
            return element ? Value::of(*element) : Value();
        }
        case Op::Json: return callJson(node);
        default: return Value::ofBool(test(node));
        }
    }

    bool test(const Node& node)
    {
        const auto holds = [this](const Node& operand) { return test(operand); };
        switch (node.op) {
        case Op::And: return std::ranges::all_of(node.operands, holds);
        case Op::Or: return std::ranges::any_of(node.operands, holds);
        case Op::Not: return !test(node.operands[0]);
        case Op::Exists:
            return isRaw(node.operands[0]) ? rawOf(node.operands[0]).has_value()
                                           : !evaluate(node.operands[0]).missing();
        case Op::Contains: return contains(node.operands[0], node.operands[1]);
        case Op::Matches: {
            const auto subject = operand(node.operands[0], true);
            return subject.kind == Kind::Text &&
                   RE2::PartialMatch({subject.text.data(), subject.text.size()}, *node.pattern);
        }
        case Op::In:
            if (const auto& list = node.operands[1]; list.op == Op::List)
                return std::ranges::any_of(list.operands, [&](const Node& item) {
                    return compare(Op::Equal, node.operands[0], item);
                });
            return contains(node.operands[1], node.operands[0]);
        case Op::Equal:
        case Op::NotEqual:
        case Op::Less:
        case Op::LessOrEqual:
        case Op::Greater:
        case Op::GreaterOrEqual: return compare(node.op, node.operands[0], node.operands[1]);
        default: return evaluate(node).truthy();
        }
    }

    bool compare(Op op, const Node& leftNode, const Node& rightNode)
    {
        Value left, right;
        if (isRaw(leftNode)) {
            right = operand(rightNode, true);
            left = operand(leftNode, right.kind == Kind::Text);
        } else {
            left = evaluate(leftNode);
            right = operand(rightNode, left.kind == Kind::Text);
        }
        switch (op) {
        case Op::Equal: return equal(left, right);
        case Op::NotEqual: return !left.missing() && !right.missing() && !equal(left, right);
        case Op::Less: return std::is_lt(order(left, right));
        case Op::LessOrEqual: return std::is_lteq(order(left, right));
        case Op::Greater: return std::is_gt(order(left, right));
        default: return std::is_gteq(order(left, right));
        }
    }

    bool contains(const Node& wholeNode, const Node& partNode)
    {
        const auto part = operand(partNode, true);
        const auto whole = operand(wholeNode, part.kind == Kind::Text);
        if (whole.kind == Kind::Array || part.kind != Kind::Text)
            return whole.hasItem(part);
        if (whole.kind == Kind::Text)
            return containsText(whole.text, part.text);
        if (Element member; whole.element)
            return findMember(*whole.element, part.text, member);
        return whole.kind == Kind::Headers && !header(part.text).missing();
    }

    void appendJson(std::string& out, const Value& value) const
    {
        if (value.kind != Kind::Headers)
            return value.appendJson(out);
        out += '{';
        for (const auto& [name, text] : m_record->headers) {
            out += out.ends_with('{') ? "" : ",";
            appendJsonString(out, name);
            out += ':';
            Value::ofText(text).appendJson(out);
        }
        out += '}';
    }

    std::shared_ptr<const Program> m_program;
    LazyDocument m_key, m_value;
    std::vector<LazyDocument> m_calls;
    std::vector<Step> m_steps;
    Needles m_needles;
    PlainJson m_plainJson;
    std::uint64_t m_ruledOutFor = 0;
    std::vector<std::string> m_leads; ///< What is written before each selected value.
};

} // namespace
} // namespace tidemark::expr

std::unique_ptr<tidemark::Evaluator> tidemark::Evaluator::create(const Expressions& expressions)
{
    return std::make_unique<expr::TreeEvaluator>(expressions);
}
