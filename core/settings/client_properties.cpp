#include "core/settings/client_properties.h"

#include "core/text/words.h"

#include <QRegularExpression>

namespace tidemark {

static Result<> translateJavaNames(Properties& properties)
{
    if (const auto jaas = properties.extract("sasl.jaas.config")) {
        static const QRegularExpression option(
            R"re(\b(username|password)\s*=\s*(?|"([^"]*)"|'([^']*)'|([^\s;]+)))re");
        for (const auto& match : option.globalMatch(qt(jaas.mapped())))
            properties["sasl." + match.captured(1).toStdString()] = match.captured(2).toStdString();
        if (!properties.contains("sasl.username"))
            return fail(Error::Kind::Usage,
                        "sasl.jaas.config is understood only with a username and a password");
    }
    const auto type = properties.extract("ssl.truststore.type");
    if (const auto location = properties.extract("ssl.truststore.location")) {
        if (!type || type.mapped() != "PEM")
            return fail(Error::Kind::Usage, "only a PEM trust store can be read; set ssl.ca.location to one");
        properties["ssl.ca.location"] = location.mapped();
    }
    return {};
}

Result<Properties> parseClientProperties(std::string_view text)
{
    static const QRegularExpression setting(R"(^([\w.-]+)\s*[=:]\s*(.*)$)");
    Properties properties;
    std::string line;
    int number = 0;
    for (const auto piece : split(text, '\n')) {
        ++number;
        line += trimmed(piece);
        if (line.empty() || line.starts_with('#') || line.starts_with('!')) {
            line.clear();
        } else if (line.ends_with('\\')) {
            line.pop_back();
        } else {
            const auto match = setting.match(qt(std::exchange(line, "")));
            if (!match.hasMatch())
                return fail(Error::Kind::Usage, "line {} is not name=value", number);
            properties[match.captured(1).toStdString()] = match.captured(2).toStdString();
        }
    }
    if (!line.empty())
        return fail(Error::Kind::Usage, "the last line ends in a backslash");
    TRY(translateJavaNames(properties));
    return properties;
}

} // namespace tidemark
