#pragma once

#include "core/model/wait.h"

#include <QString>

#include <charconv>
#include <optional>
#include <string>
#include <vector>

namespace tidemark {

inline QString qt(std::string_view text)
{
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

/// The whole text as a decimal number, or nothing.
template <class T>
std::optional<T> parseNumber(std::string_view text)
{
    T value{};
    const auto* last = text.data() + text.size();
    const auto [end, error] = std::from_chars(text.begin(), last, value);
    return error == std::errc() && end == last ? std::optional(value) : std::nullopt;
}

/// "12,480"
std::string grouped(std::int64_t number);
/// "1 group", "2,000 groups"
std::string counted(std::int64_t count, std::string_view noun);
/// "a, b, c and 4 more"
std::string someOf(const std::vector<std::string>& items, std::size_t most = 3);
/// "250 ms", "6 s", "4 min", "3 h", "2 d"
std::string spoken(Millis duration);
/// Text that is safe on one line of a terminal: control characters and broken UTF-8 become escapes.
std::string printable(std::string_view bytes);
/// printable(), cut short and in quotes, for a message.
std::string inQuotes(std::string_view bytes);
bool isUtf8(std::string_view bytes);
/// At most `size` bytes, without half a character at the end.
std::string_view cutUtf8(std::string_view bytes, std::size_t size);
bool containsText(std::string_view whole, std::string_view part);
/// "1.2 MB", in powers of 1,000.
std::string byteSize(std::int64_t bytes);
std::vector<std::string_view> split(std::string_view text, char separator);
std::string_view trimmed(std::string_view text);
/// host:port or [address]:port. With no port, it is 0.
std::pair<std::string, std::uint16_t> splitAddress(std::string_view address);
std::string joinAddress(std::string_view host, std::string_view port);

} // namespace tidemark
