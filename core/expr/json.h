#pragma once

// Internal to core/expr: the one header that brings in simdjson.

#include "core/expr/expression.h"

#include <simdjson.h>

namespace tidemark::expr {

using Element = simdjson::dom::element;

/// A parser that keeps its buffers from one document to the next.
class Document {
public:
    Document() { m_parser.number_as_string(true); }

    /// Valid until the next call.
    [[gnu::flatten]] simdjson::simdjson_result<Element> parse(std::string_view text)
    {
        return m_parser.parse(text.empty() ? "" : text.data(), text.size());
    }

private:
    simdjson::dom::parser m_parser;
};

} // namespace tidemark::expr
