#include "core/text/escape.h"

#include "core/text/words.h"

#include <fmt/format.h>

#include <algorithm>

namespace tidemark {

static void appendJsonEscaped(std::string& out, std::string_view utf8)
{
    const auto needsEscape = [](unsigned char byte) {
        return byte < 0x20 || byte == '"' || byte == '\\' || byte == 0x7f;
    };
    for (const auto* at = utf8.begin();; ++at) {
        const auto* special = std::find_if(at, utf8.end(), needsEscape);
        out.append(at, special);
        at = special;
        if (at == utf8.end())
            return;
        switch (*at) {
        case '"': out += "\\\""; break;
        case '\\': out += "\\\\"; break;
        case '\n': out += "\\n"; break;
        case '\t': out += "\\t"; break;
        default: out += fmt::format("\\u{:04x}", static_cast<int>(*at));
        }
    }
}

void appendJsonString(std::string& out, std::string_view text)
{
    out += '"';
    if (isUtf8(text))
        appendJsonEscaped(out, text);
    else
        appendJsonEscaped(out, qt(text).toStdString());
    out += '"';
}

std::string toBase64(std::string_view bytes)
{
    return QByteArray::fromRawData(bytes.data(), std::ssize(bytes)).toBase64().toStdString();
}

void appendJsonBase64(std::string& out, std::string_view bytes)
{
    out.append("\"").append(toBase64(bytes)).append("\"");
}

void appendNumber(std::string& out, std::int64_t number)
{
    const fmt::format_int digits(number);
    out.append(digits.data(), digits.size());
}

void appendExactCsvCell(std::string& out, std::string_view text)
{
    // Quoting the empty string keeps it apart from null. Some spreadsheets split on ; and tabs.
    if (!text.empty() && text.find_first_of(",;\t\"\r\n") == std::string_view::npos) {
        out += text;
        return;
    }
    out += '"';
    for (const char character : text)
        out.append(character == '"' ? 2 : 1, character);
    out += '"';
}

void appendCsvCell(std::string& out, std::string_view text)
{
    const auto content = trimmed(text);
    const bool formula =
        !content.empty() && std::string_view("=+-@").contains(content.front()) && !parseNumber<double>(text);
    if (formula)
        appendExactCsvCell(out, "'" + std::string(text));
    else
        appendExactCsvCell(out, text);
}

std::string shellCommand(const std::vector<std::string>& words)
{
    const auto plain = [](unsigned char c) {
        return std::isalnum(c) != 0 || std::string_view("_-.,:/=@%+").contains(c);
    };
    std::string line;
    for (const auto& word : words) {
        line += line.empty() ? "" : " ";
        line += !word.empty() && std::ranges::all_of(word, plain)
                    ? word
                    : "'" + qt(word).replace("'", R"('\'')").toStdString() + "'";
    }
    return line;
}

} // namespace tidemark
