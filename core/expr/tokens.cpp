#include "core/expr/tokens.h"

#include "core/text/words.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <re2/re2.h>

namespace tidemark::expr {

constexpr std::size_t longestExpression = 128 * 1024;

std::unexpected<Error> errorAt(std::string_view source, std::string_view place, std::string_view what)
{
    const auto column = qt({source.begin(), place.begin()}).size();
    const auto first = std::max<qsizetype>(0, column - 60);
    return fail(Error::Kind::Usage, "column {}: {}\n  {}\n  {:>{}}", column + 1, what,
                qt(source).mid(first, 100).replace('\n', ' ').toStdString(), '^', column - first + 1);
}

static std::optional<Literal> numberLiteral(std::string_view text)
{
    if (const auto whole = parseNumber<std::int64_t>(text))
        return *whole;
    if (const auto large = parseNumber<std::uint64_t>(text))
        return *large;
    const auto real = parseNumber<double>(text);
    return real ? std::optional<Literal>(*real) : std::nullopt;
}

/// Double quotes take JSON's escapes. Single quotes take none, which suits regular expressions.
static std::optional<Literal> textLiteral(std::string_view quoted)
{
    if (quoted.front() == '\'')
        return std::string(quoted.substr(1, quoted.size() - 2));
    // An escape that JSON lacks, such as \d, keeps its backslash.
    std::string json = "[";
    for (std::size_t at = 0; at < quoted.size(); ++at) {
        json += quoted[at];
        if (quoted[at] != '\\')
            continue;
        const char escaped = quoted[++at];
        json.append(std::string_view("\"\\/bfnrtu").contains(escaped) ? 0 : 1, '\\').push_back(escaped);
    }
    const auto value = QJsonDocument::fromJson(QByteArray::fromStdString(json + "]"))[0];
    return value.isString() ? std::optional<Literal>(value.toString().toStdString()) : std::nullopt;
}

Result<std::vector<Token>> tokenize(std::string_view source)
{
    if (source.size() > longestExpression)
        return fail(Error::Kind::Usage, "an expression is at most {} KB long", longestExpression / 1024);
    static const RE2 blank(R"(\s*)"), word(R"(([\pL_][\pL\pN_]*))"), symbol(R"((==|!=|<=|>=|[<>=()\[\],.]))"),
        number(R"((-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?))"), text(R"re(("(?:[^"\\]|\\.)*"|'[^']*'))re");
    std::vector<Token> tokens;
    re2::StringPiece rest(source.data(), source.size()), piece;
    while (RE2::Consume(&rest, blank) && !rest.empty()) {
        const std::string_view here(rest.data(), rest.size());
        const auto takes = [&](const RE2& pattern) { return RE2::Consume(&rest, pattern, &piece); };
        const auto taken = [&] { return here.substr(0, piece.size()); };
        if (takes(word)) {
            tokens.push_back({Token::Kind::Word, taken()});
        } else if (takes(symbol)) {
            tokens.push_back({Token::Kind::Symbol, taken()});
        } else if (const bool isNumber = takes(number); isNumber || takes(text)) {
            const auto literal = isNumber ? numberLiteral(taken()) : textLiteral(taken());
            if (!literal)
                return errorAt(source, here,
                               isNumber ? "the number is out of range" : "the text has a bad escape");
            tokens.push_back({Token::Kind::Literal, taken(), *literal});
        } else {
            return errorAt(source, here,
                           here.starts_with('"') || here.starts_with('\'') ? "the quote is never closed"
                           : here.starts_with("&&") || here.starts_with("||") || here.starts_with('!')
                               ? "write and, or and not as words"
                               : "unexpected character; write an unusual name as [\"name\"]");
        }
    }
    tokens.push_back({Token::Kind::End, source.substr(source.size())});
    return tokens;
}

} // namespace tidemark::expr
