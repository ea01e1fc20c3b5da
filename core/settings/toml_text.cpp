#include "core/settings/toml_text.h"

#include "core/text/words.h"

#include <QRegularExpression>

namespace tidemark {

Result<toml::table> parseToml(std::string_view text, std::string_view path)
{
    // toml++ limits how deep values nest, but a dotted key can overflow its stack.
    static const QRegularExpression deepKey(
        R"((?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){128})");
    const auto whole = qt(text);
    if (const auto key = deepKey.match(whole); key.hasMatch())
        return fail(Error::Kind::Usage, "line {}: a key has at most 128 parts",
                    whole.first(key.capturedStart()).count('\n') + 1);
    try {
        return toml::parse(text, path);
    } catch (const toml::parse_error& error) {
        return fail(Error::Kind::Usage, "line {}: {}", error.source().begin.line, error.description());
    }
}

} // namespace tidemark
