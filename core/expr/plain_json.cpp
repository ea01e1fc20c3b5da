#include "core/expr/plain_json.h"

#include <simdjson.h>

#include <experimental/simd>

namespace tidemark::expr {

namespace ondemand = simdjson::ondemand;
namespace simd = std::experimental;

/// It reads up to a block past the end.
static bool hasOnlyCommonEscapes(std::string_view padded)
{
    using Block = simd::native_simd<char>;
    static_assert(Block::size() <= simdjson::SIMDJSON_PADDING);
    Block::mask_type odd(false);
    for (std::size_t at = 0; at < padded.size(); at += Block::size()) {
        const Block bytes(padded.data() + at, simd::element_aligned),
            next(padded.data() + at + 1, simd::element_aligned);
        odd |= bytes == '\\' && !(next == '"' || next == '\\' || next == '/' || next == 'n' || next == 't');
    }
    return simd::none_of(odd);
}

/// simdjson checks only what is asked for. Everything is here, except what the strings say.
static bool isWellFormed(ondemand::value& value, int depthLeft);

[[gnu::always_inline]] static inline bool isGoodItem(simdjson::simdjson_result<ondemand::value> item,
                                                     int depthLeft)
{
    ondemand::value value;
    return !std::move(item).get(value) &&
           (!value.get_raw_json_string().error() || isWellFormed(value, depthLeft));
}

[[gnu::flatten]] static bool isWellFormed(ondemand::value& value, int depthLeft)
{
    using Type = ondemand::json_type;
    Type type{};
    if (depthLeft == 0 || value.type().get(type))
        return false;
    switch (type) {
    case Type::object:
        if (ondemand::object object; !value.get(object)) {
            for (auto member : object) {
                if (!isGoodItem(member.value(), depthLeft - 1))
                    return false;
            }
            return true;
        }
        return false;
    case Type::array:
        if (ondemand::array array; !value.get(array)) {
            for (auto item : array) {
                if (!isGoodItem(item, depthLeft - 1))
                    return false;
            }
            return true;
        }
        return false;
    case Type::number: return !value.get_number().error();
    case Type::boolean: return !value.get_bool().error();
    case Type::null: {
        bool null = false;
        return !value.is_null().get(null) && null;
    }
    default: return false;
    }
}

struct PlainJson::Walker {
    ondemand::parser parser;
    std::string padded;
};

PlainJson::PlainJson() : m_walker(std::make_unique<Walker>()) {}
PlainJson::~PlainJson() = default;

[[gnu::flatten]] bool PlainJson::accepts(std::string_view text)
{
    constexpr int deepest = 64;
    auto& [parser, padded] = *m_walker;
    padded.resize(std::max(padded.size(), text.size() + simdjson::SIMDJSON_PADDING));
    std::fill_n(padded.data() + text.copy(padded.data(), text.size()), simdjson::SIMDJSON_PADDING, ' ');
    ondemand::document document;
    ondemand::value root;
    return !parser.iterate(padded.data(), text.size(), padded.size()).get(document) &&
           hasOnlyCommonEscapes({padded.data(), text.size()}) && !document.get_value().get(root) &&
           isWellFormed(root, deepest) && document.at_end();
}

} // namespace tidemark::expr
