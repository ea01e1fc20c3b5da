#include "core/expr/json.h"

#include "core/expr/json_text.h"
#include "core/expr/plain_json.h"
#include "core/text/escape.h"
#include "core/text/words.h"

namespace tidemark {

static std::string describeJsonError(simdjson::error_code error)
{
    switch (error) {
    case simdjson::SUCCESS: return {};
    case simdjson::DEPTH_ERROR:
        return fmt::format("JSON nested more than {} deep", simdjson::DEFAULT_MAX_DEPTH);
    case simdjson::UTF8_ERROR: return "not JSON: the bytes are not UTF-8";
    case simdjson::EMPTY: return "not JSON: it is empty";
    case simdjson::UNCLOSED_STRING: return "not JSON: a string is never closed";
    case simdjson::NUMBER_ERROR: return "not JSON: a number is malformed or out of range";
    case simdjson::STRING_ERROR:
    case simdjson::UNESCAPED_CHARS: return "not JSON: a string has a bad escape or a control character";
    default: return "not JSON: its structure is broken";
    }
}

static expr::Document& scratchDocument()
{
    thread_local expr::Document document;
    return document;
}

std::string jsonProblem(std::string_view text)
{
    thread_local expr::PlainJson plain;
    return plain.accepts(text) ? "" : describeJsonError(scratchDocument().parse(text).error());
}

std::string jsonText(std::string_view json)
{
    std::string_view text;
    return scratchDocument().parse(json).get(text) ? "" : std::string(text);
}

static JsonChild childOf(std::string name, std::string step, expr::Element value)
{
    JsonChild child{
        std::move(name), std::move(step), simdjson::minify(value), {}, value.is_object() || value.is_array()};
    child.summary = value.is_object()
                        ? "{" + counted(value.get_object().value_unsafe().size(), "member") + "}"
                    : value.is_array() ? "[" + counted(value.get_array().value_unsafe().size(), "item") + "]"
                                       : child.json;
    return child;
}

std::vector<JsonChild> jsonChildren(std::string_view json, std::size_t most)
{
    std::vector<JsonChild> children;
    expr::Element root;
    if (scratchDocument().parse(json).get(root))
        return children;
    if (simdjson::dom::object object; !root.get(object)) {
        for (auto member = object.begin(); member != object.end() && children.size() < most; ++member) {
            const std::string name(member.key());
            const bool plain =
                !name.empty() && std::isdigit(static_cast<unsigned char>(name[0])) == 0 &&
                std::ranges::all_of(name, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; });
            std::string quoted;
            appendJsonString(quoted, name);
            children.push_back(childOf(name, plain ? "." + name : "[" + quoted + "]", member.value()));
        }
    } else if (simdjson::dom::array array; !root.get(array)) {
        for (auto item = array.begin(); item != array.end() && children.size() < most; ++item)
            children.push_back(
                childOf(fmt::to_string(children.size()), fmt::format("[{}]", children.size()), *item));
    }
    return children;
}

} // namespace tidemark
