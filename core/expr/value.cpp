#include "core/expr/value.h"

#include "core/text/escape.h"
#include "core/text/words.h"

#include <cmath>

namespace tidemark::expr {

static_assert(std::numeric_limits<long double>::digits >= 64);

// Left to itself, GCC calls each of simdjson's one-line accessors.
[[gnu::flatten]] Value Value::of(Element element)
{
    using Type = simdjson::dom::element_type;
    const auto number = [&](long double value) { return Value{Kind::Number, value, {}, element}; };
    switch (element.type()) {
    case Type::STRING: return {Kind::Text, 0, element.get_string().value_unsafe(), element};
    case Type::OBJECT: return {Kind::Object, 0, {}, element};
    case Type::ARRAY: return {Kind::Array, 0, {}, element};
    case Type::INT64: return number(element.get_int64().value_unsafe());
    case Type::UINT64: return number(element.get_uint64().value_unsafe());
    case Type::DOUBLE: return number(element.get_double().value_unsafe());
    case Type::BIGINT: return number(parseNumber<double>(element.get_bigint().value_unsafe()).value_or(NAN));
    case Type::BOOL: return ofBool(element.get_bool().value_unsafe());
    case Type::NULL_VALUE: break;
    }
    return {Kind::Null};
}

[[gnu::flatten]] bool findMember(const Element& parent, std::string_view name, Element& child)
{
    simdjson::dom::object object;
    if (parent.get(object))
        return false;
    bool found = false;
    for (auto entry = object.begin(); entry != object.end(); ++entry) {
        if (entry.key_equals(name)) {
            child = entry.value();
            found = true;
        }
    }
    return found;
}

[[gnu::flatten]] bool findItem(const Element& parent, std::int64_t index, Element& child)
{
    simdjson::dom::array array;
    return !parent.get(array) && !array.at(index < 0 ? array.size() + index : index).get(child);
}

bool Value::hasItem(const Value& wanted) const
{
    if (kind != Kind::Array)
        return false;
    const auto array = element->get_array().value_unsafe();
    return std::any_of(array.begin(), array.end(), [&](Element item) { return equal(of(item), wanted); });
}

[[gnu::flatten]] void Value::appendJson(std::string& out) const
{
    if (kind == Kind::Text)
        appendJsonString(out, text);
    else if (element && element->is_int64())
        appendNumber(out, element->get_int64().value_unsafe());
    else if (element)
        out += simdjson::minify(*element);
    else if (kind == Kind::Number && number == std::trunc(number) && number >= -0x1p63L && number < 0x1p64L)
        out += number < 0 ? fmt::to_string(static_cast<std::int64_t>(number))
                          : fmt::to_string(static_cast<std::uint64_t>(number));
    else if (kind == Kind::Number)
        out += fmt::to_string(static_cast<double>(number));
    else
        out += kind != Kind::Bool ? "null" : number != 0 ? "true" : "false";
}

static bool equalContainers(const Value& left, const Value& right)
{
    if (left.kind == Value::Kind::Array) {
        const auto first = left.element->get_array().value_unsafe(),
                   second = right.element->get_array().value_unsafe();
        return std::equal(first.begin(), first.end(), second.begin(), second.end(),
                          [](Element a, Element b) { return equal(Value::of(a), Value::of(b)); });
    }
    const auto membersOf = [](const Value& value) {
        std::map<std::string_view, Element> members;
        for (const auto object = value.element->get_object().value_unsafe();
             const auto [name, member] : object)
            members[name] = member;
        return members;
    };
    return std::ranges::equal(membersOf(left), membersOf(right), [](const auto& a, const auto& b) {
        return a.first == b.first && equal(Value::of(a.second), Value::of(b.second));
    });
}

bool equal(const Value& left, const Value& right)
{
    if (left.kind != right.kind || left.missing())
        return false;
    if (left.kind == Value::Kind::Array || left.kind == Value::Kind::Object)
        return equalContainers(left, right);
    return left.kind == Value::Kind::Text ? left.text == right.text : left.number == right.number;
}

std::partial_ordering order(const Value& left, const Value& right)
{
    if (left.kind == Value::Kind::Number && right.kind == Value::Kind::Number)
        return left.number <=> right.number;
    if (left.kind == Value::Kind::Text && right.kind == Value::Kind::Text)
        return left.text <=> right.text;
    return std::partial_ordering::unordered;
}

} // namespace tidemark::expr
