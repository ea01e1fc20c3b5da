#pragma once

// Internal to core/expr.

#include "core/model/error.h"

#include <map>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

namespace re2 {
class RE2;
} // namespace re2

namespace tidemark::expr {

enum class Op {
    Literal,
    Key,
    Value,
    Headers,
    Topic,
    Partition,
    Offset,
    Timestamp,
    Member,
    Index,
    Json,
    Exists,
    List,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Contains,
    Matches,
    In,
    And,
    Or,
    Not,
};

using Literal = std::variant<std::nullptr_t, bool, std::int64_t, std::uint64_t, double, std::string>;

struct Node {
    Op op = Op::Literal;
    std::vector<Node> operands;
    Literal literal; ///< Also a member's name or an index.
    std::shared_ptr<const re2::RE2> pattern;
    std::size_t slot = 0; ///< Where a json() call or a path's step keeps its result. Equal ones share it.

    bool operator==(const Node& other) const
    {
        return op == other.op && literal == other.literal && operands == other.operands;
    }
};

struct Program {
    std::optional<Node> where;
    std::vector<std::pair<std::string, Node>> select;
    std::vector<Node> jsonCalls; ///< The argument of each distinct json(), by slot.
    /// The slot of each distinct step, by what it starts from and its name or index.
    std::map<std::tuple<Op, std::size_t, Op, std::string>, std::size_t> steps;
    bool usesHeaders = false;
    bool entersValue = false;
};

Result<> parseWhere(std::string_view text, Program& program);
Result<> parseSelect(std::string_view text, Program& program);

} // namespace tidemark::expr
