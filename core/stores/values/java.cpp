#include "core/stores/values/java.h"

#include "core/model/error.h"
#include "core/text/words.h"

#include <QtEndian>

#include <array>

namespace tidemark {

using namespace std::string_view_literals;

constexpr auto shortStringHeader = "\xac\xed\x00\x05\x74"sv;
constexpr auto longStringHeader = "\xac\xed\x00\x05\x7c"sv;
/// The class descriptions of Long and Number, which never vary.
constexpr auto longHeader =
    "\xac\xed\x00\x05sr\x00\x0ejava.lang.Long\x3b\x8b\xe4\x90\xcc\x8f\x23\xdf\x02\x00\x01"
    "J\x00\x05valuexr\x00\x10java.lang.Number\x86\xac\x95\x1d\x0b\x94\xe0\x8b\x02\x00\x00"
    "xp"sv;

std::string_view nameOf(Wrapper wrapper)
{
    return std::array{"text", "java-string", "java-long"}.at(static_cast<std::size_t>(wrapper));
}

template <class Number>
static std::optional<std::pair<Number, std::string_view>> numberAfter(std::string_view header,
                                                                      std::string_view bytes)
{
    if (!bytes.starts_with(header) || bytes.size() < header.size() + sizeof(Number))
        return std::nullopt;
    return std::pair(qFromBigEndian<Number>(bytes.data() + header.size()),
                     bytes.substr(header.size() + sizeof(Number)));
}

template <class Number>
static std::string withNumber(std::string_view header, Number number)
{
    std::array<char, sizeof number> digits{};
    qToBigEndian(number, digits.data());
    return fmt::format("{}{}", header, std::string_view(digits.data(), digits.size()));
}

Unwrapped unwrap(std::string_view bytes, std::string& buffer)
{
    if (!bytes.starts_with('\xac'))
        return {Wrapper::None, bytes};
    if (const auto found = numberAfter<quint16>(shortStringHeader, bytes);
        found && found->first == found->second.size())
        return {Wrapper::JavaString, found->second};
    if (const auto found = numberAfter<quint64>(longStringHeader, bytes);
        found && found->first == found->second.size())
        return {Wrapper::JavaString, found->second};
    if (const auto found = numberAfter<qint64>(longHeader, bytes); found && found->second.empty())
        return {Wrapper::JavaLong, buffer = fmt::to_string(found->first)};
    return {Wrapper::None, bytes};
}

std::optional<std::string> wrap(Wrapper wrapper, std::string_view text)
{
    if (wrapper == Wrapper::None)
        return std::string(text);
    if (wrapper == Wrapper::JavaString)
        return (text.size() <= 0xffff ? withNumber<quint16>(shortStringHeader, text.size())
                                      : withNumber<quint64>(longStringHeader, text.size()))
            .append(text);
    const auto number = parseNumber<qint64>(text);
    return number ? std::optional(withNumber(longHeader, *number)) : std::nullopt;
}

} // namespace tidemark
