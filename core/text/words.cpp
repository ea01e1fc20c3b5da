#include "core/text/words.h"

#include <QByteArrayView>
#include <QLocale>
#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <ranges>

namespace tidemark {

std::string grouped(std::int64_t number)
{
    return number < 0 ? "-" + fmt::to_string(fmt::group_digits(0 - static_cast<std::uint64_t>(number)))
                      : fmt::to_string(fmt::group_digits(number));
}

std::string counted(std::int64_t count, std::string_view noun)
{
    const auto* plural = noun.ends_with("ch") ? "es" : "s";
    return fmt::format("{} {}{}", grouped(count), noun, count == 1 ? "" : plural);
}

std::string someOf(const std::vector<std::string>& items, std::size_t most)
{
    auto text = fmt::to_string(fmt::join(items | std::views::take(most), ", "));
    return items.size() > most ? fmt::format("{} and {} more", text, grouped(items.size() - most)) : text;
}

std::string spoken(Millis duration)
{
    if (duration < 1s)
        return fmt::format("{} ms", duration.count());
    if (duration < 10s)
        return fmt::format("{:.2g} s", duration / 1.0s);
    if (duration < 2min)
        return fmt::format("{} s", duration / 1s);
    if (duration < 2h)
        return fmt::format("{} min", duration / 1min);
    return duration < 48h ? fmt::format("{} h", duration / 1h) : fmt::format("{} d", duration / 24h);
}

bool isUtf8(std::string_view bytes)
{
    return QByteArrayView(bytes).isValidUtf8();
}

std::string printable(std::string_view bytes)
{
    const bool utf8 = isUtf8(bytes);
    std::string text;
    for (std::size_t at = 0; at < bytes.size(); ++at) {
        const auto byte = static_cast<unsigned char>(bytes[at]);
        // U+0080 to U+009F are controls too, and some terminals obey them.
        if (utf8 && byte == 0xc2 && static_cast<unsigned char>(bytes[at + 1]) < 0xa0)
            text += fmt::format("\\u{:04x}", static_cast<unsigned char>(bytes[++at]));
        else if (byte < 0x20 || byte == 0x7f || (byte > 0x7f && !utf8))
            text += fmt::format("\\x{:02x}", byte);
        else
            text += bytes[at];
    }
    return text;
}

std::string inQuotes(std::string_view bytes)
{
    const auto start = cutUtf8(bytes, 80);
    return fmt::format("\"{}{}\"", printable(start), start.size() < bytes.size() ? "…" : "");
}

std::string_view cutUtf8(std::string_view bytes, std::size_t size)
{
    for (int back = 0; back < 3 && size > 0 && size < bytes.size() && (bytes[size] & 0xc0) == 0x80; ++back)
        --size;
    return bytes.substr(0, size);
}

std::string byteSize(std::int64_t bytes)
{
    return QLocale::c().formattedDataSize(bytes, 1, QLocale::DataSizeSIFormat).toStdString();
}

std::vector<std::string_view> split(std::string_view text, char separator)
{
    std::vector<std::string_view> pieces;
    for (const auto piece : std::views::split(text, separator))
        pieces.emplace_back(piece.begin(), piece.end());
    return pieces;
}

std::string_view trimmed(std::string_view text)
{
    const auto view = QByteArrayView(text).trimmed();
    return {view.data(), static_cast<std::size_t>(view.size())};
}

std::string joinAddress(std::string_view host, std::string_view port)
{
    return host.contains(':') ? fmt::format("[{}]:{}", host, port) : fmt::format("{}:{}", host, port);
}

std::pair<std::string, std::uint16_t> splitAddress(std::string_view address)
{
    const auto colon = address.ends_with(']') ? std::string_view::npos : address.rfind(':');
    return {qt(address.substr(0, colon)).remove('[').remove(']').toStdString(),
            colon == std::string_view::npos
                ? 0
                : parseNumber<std::uint16_t>(address.substr(colon + 1)).value_or(0)};
}

} // namespace tidemark
