#include "core/text/numbers.h"

#include "core/text/words.h"

#include <QRegularExpression>

#include <cmath>

namespace tidemark {

Result<std::int64_t> parseWhole(std::string_view text, std::string_view noun, bool decimalComma)
{
    if (const auto plain = parseNumber<std::int64_t>(text))
        return *plain;
    static const QRegularExpression whole(
        R"(^([+-]?)(\d+|[1-9]\d{0,2}([,.' \x{a0}\x{202f}\x{2019}])\d{3}(?:\3\d{3})*)(?:[.,]00?)?$)");
    static const QRegularExpression ambiguous(R"(^[+-]?\d{1,3}([.,])000$)");
    static const QRegularExpression rounded(R"(^[\d.,]+[eE]\+?\d+$)");
    const auto bad = [&](std::string_view why) {
        return fail(Error::Kind::Usage, "the {} {} {}", noun, inQuotes(text), why);
    };
    const auto typed = qt(text).trimmed();
    if (const auto match = ambiguous.match(typed);
        match.hasMatch() && (decimalComma || match.captured(1) == "."))
        return bad("may have decimals or thousands; write it without a separator");
    const auto match = whole.match(typed);
    if (!match.hasMatch())
        return bad(rounded.match(typed).hasMatch()
                       ? "may have been rounded by a spreadsheet; write every digit"
                       : "is not a whole number");
    bool fits = false;
    const auto number = (match.captured(1) + match.captured(2).remove(match.captured(3))).toLongLong(&fits);
    if (!fits)
        return bad("is too large for 64 bits");
    return number;
}

Result<std::int64_t> parseCount(std::string_view text, std::string_view noun, bool decimalComma)
{
    const auto number = TRY(parseWhole(text, noun, decimalComma));
    if (number < 0)
        return fail(Error::Kind::Usage, "the {} {} is negative", noun, number);
    return number;
}

Result<std::int64_t> parseByteSize(std::string_view text)
{
    static const QRegularExpression size(R"(^(\d{1,12}(?:\.\d+)?) ?([kmg]?)b?(?:/s)?$)");
    const auto match = size.match(qt(text).toLower());
    const double bytes = match.captured(1).toDouble() *
                         std::pow(1000, QStringList{"", "k", "m", "g"}.indexOf(match.captured(2)));
    if (bytes < 1 || bytes > 1e15)
        return fail(Error::Kind::Usage, "{} is not a size such as 500kB or 5MB", inQuotes(text));
    return std::llround(bytes);
}

} // namespace tidemark
