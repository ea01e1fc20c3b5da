#pragma once

#include "core/expr/json.h"

#include <compare>

namespace tidemark::expr {

/// What a part of an expression comes to. It borrows from the record and its documents.
struct Value {
    enum class Kind : std::uint8_t { Missing, Null, Bool, Number, Text, Array, Object, Headers };
    Kind kind = Kind::Missing;
    long double number = 0; ///< Its 64 bits of mantissa keep every integer exact. Also a Bool's 0 or 1.
    std::string_view text;
    std::optional<Element> element; ///< Set when it came from JSON.

    static Value of(Element element);
    static Value ofBool(bool value) { return {Kind::Bool, value ? 1.0L : 0.0L}; }
    static Value ofText(Bytes text) { return text ? Value{Kind::Text, 0, *text} : Value{Kind::Null}; }

    bool missing() const { return kind == Kind::Missing; }
    /// As in jq: everything but false, null and what is missing.
    bool truthy() const { return kind > Kind::Null && (kind != Kind::Bool || number != 0); }

    bool hasItem(const Value& wanted) const;
    void appendJson(std::string& out) const;
};

/// These set `child`, if there is that one. Of two members with one name, the last counts.
bool findMember(const Element& parent, std::string_view name, Element& child);
/// A negative index counts from the end.
bool findItem(const Element& parent, std::int64_t index, Element& child);

bool equal(const Value& left, const Value& right);
/// Only two numbers or two texts have an order.
std::partial_ordering order(const Value& left, const Value& right);

} // namespace tidemark::expr
