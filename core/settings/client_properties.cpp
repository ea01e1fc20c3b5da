#include "core/settings/client_properties.h"

#include "core/settings/java_stores.h"
#include "core/text/output.h"
#include "core/text/words.h"

#include <QRegularExpression>
#include <QUrl>

namespace tidemark {
namespace {

QString unescaped(const QString& text)
{
    static const QRegularExpression escape(R"(\\(u[[:xdigit:]]{4}|.))");
    static const std::map<QString, QChar> controls{{"n", '\n'}, {"r", '\r'}, {"t", '\t'}, {"f", '\f'}};
    QString result;
    qsizetype copied = 0;
    for (const auto& match : escape.globalMatch(text)) {
        const auto code = match.captured(1);
        result += text.mid(copied, match.capturedStart() - copied);
        result += code.size() == 5          ? QChar(code.mid(1).toUShort(nullptr, 16))
                  : controls.contains(code) ? controls.at(code)
                                            : code;
        copied = match.capturedEnd();
    }
    return result + text.mid(copied);
}

std::string takeProperty(Properties& properties, const std::string& name)
{
    const auto node = properties.extract(name);
    return node ? node.mapped() : "";
}

Result<> translateJaas(Properties& properties)
{
    const auto jaas = qt(takeProperty(properties, "sasl.jaas.config"));
    static const QRegularExpression option(
        R"re((?<![\w.])([\w.]++)\s*=\s*(?|"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|([^\s;]+)))re");
    static const ByName<std::string> names{
        {"username", "sasl.username"},
        {"password", "sasl.password"},
        {"clientId", "sasl.oauthbearer.client.id"},
        {"clientSecret", "sasl.oauthbearer.client.secret"},
        {"scope", "sasl.oauthbearer.scope"},
        // Strimzi's
        {"oauth.client.id", "sasl.oauthbearer.client.id"},
        {"oauth.client.secret", "sasl.oauthbearer.client.secret"},
        {"oauth.scope", "sasl.oauthbearer.scope"},
        {"oauth.token.endpoint.uri", "sasl.oauthbearer.token.endpoint.url"},
        {"keyTab", "sasl.kerberos.keytab"},
        {"principal", "sasl.kerberos.principal"},
        {"serviceName", "sasl.kerberos.service.name"}};
    QStringList extensions;
    for (const auto& match : option.globalMatch(jaas)) {
        const auto name = match.captured(1), value = unescaped(match.captured(2));
        if (const auto known = names.find(name.toStdString()); known != names.end())
            properties[known->second] = value.toStdString();
        else if (name.startsWith("extension_"))
            extensions << name.section('_', 1) + '=' + value;
    }
    if (!extensions.isEmpty())
        properties["sasl.oauthbearer.extensions"] = extensions.join(',').toStdString();
    // With no keytab, the ticket comes from the user's own kinit.
    if (jaas.contains("Krb5LoginModule") && !properties.contains("sasl.kerberos.keytab"))
        properties["sasl.kerberos.min.time.before.relogin"] = "0";
    if ((jaas.contains("PlainLoginModule") || jaas.contains("ScramLoginModule")) &&
        !properties.contains("sasl.username"))
        return fail(Error::Kind::Usage, "sasl.jaas.config has no username");
    return {};
}

void translateSasl(Properties& properties)
{
    for (const auto* part : {"client.id", "client.secret"}) {
        if (const auto value =
                takeProperty(properties, fmt::format("sasl.oauthbearer.client.credentials.{}", part));
            !value.empty())
            properties[fmt::format("sasl.oauthbearer.{}", part)] = value;
    }
    if (properties.contains("sasl.oauthbearer.token.endpoint.url"))
        properties.try_emplace("sasl.oauthbearer.method", "oidc");
    // Amazon's brokers take the same token by either mechanism.
    if (const auto mechanism = properties.find("sasl.mechanism");
        mechanism != properties.end() && mechanism->second == "AWS_MSK_IAM")
        mechanism->second = "OAUTHBEARER";
}

Result<> translateTls(Properties& properties)
{
    for (const auto& [java, ours] : {std::pair("ssl.truststore.certificates", "ssl.ca.pem"),
                                     {"ssl.keystore.key", "ssl.key.pem"},
                                     {"ssl.keystore.certificate.chain", "ssl.certificate.pem"}}) {
        if (const auto text = takeProperty(properties, java); !text.empty())
            properties[ours] = tidyPem(text);
    }
    const auto password = takeProperty(properties, "ssl.truststore.password");
    if (const auto path = takeProperty(properties, "ssl.truststore.location"); !path.empty()) {
        if (TRY(storeFormatOf(path)) == StoreFormat::Pem)
            properties["ssl.ca.location"] = path;
        else
            properties["ssl.ca.pem"] = TRY(certificatesIn(path, password));
    }
    if (const auto keys = properties.find("ssl.keystore.location");
        keys != properties.end() && TRY(storeFormatOf(keys->second)) == StoreFormat::Pem) {
        properties["ssl.certificate.location"] = properties["ssl.key.location"] = keys->second;
        properties.erase(keys);
    }
    if (const auto check = properties.find("ssl.endpoint.identification.algorithm");
        check != properties.end() && check->second.empty())
        check->second = "none";
    for (const auto* name : {"ssl.truststore.type", "ssl.keystore.type"})
        properties.erase(name);
    return {};
}

void translateRegistry(Properties& properties, Profile& profile)
{
    const auto login = takeProperty(properties, "basic.auth.user.info") +
                       takeProperty(properties, "schema.registry.basic.auth.user.info");
    QUrl url(qt(takeProperty(properties, "schema.registry.url")).section(',', 0, 0));
    if (!login.empty()) {
        url.setUserName(qt(login).section(':', 0, 0));
        url.setPassword(qt(login).section(':', 1));
    }
    if (!url.host().isEmpty())
        profile.registry = url.toEncoded().toStdString();
    properties.erase("basic.auth.credentials.source");
}

/// Java's, or those of the program that the file was written for.
bool isForeign(const std::string& name, const std::string& value)
{
    static const QRegularExpression javaValue(R"(^(org|io|com)\.\w+\.|^TLS_)");
    return !isKafkaProperty(name) || name == "acks" || name == "transactional.id" ||
           name == "group.instance.id" ||
           ((name.contains("assign") || name.contains("cipher")) && qt(value).contains(javaValue));
}

} // namespace

Result<Properties> parseProperties(std::string_view text)
{
    static const QRegularExpression setting(R"(^(?|([\w.-]+)\s*[=:]|([\w-]+\.[\w.-]+)\s)\s*(.*)$)"),
        continued(R"((?<!\\)(\\\\)*\\$)");
    Properties properties;
    QString line;
    int number = 0;
    for (const auto piece : split(text, '\n')) {
        ++number;
        line += qt(trimmed(piece));
        if (line.isEmpty() || line.startsWith('#') || line.startsWith('!')) {
            line.clear();
        } else if (qt(trimmed(piece)).contains(continued)) {
            line.chop(1);
        } else {
            const auto match = setting.match(std::exchange(line, {}));
            if (!match.hasMatch())
                return fail(Error::Kind::Usage, "line {} is not name=value", number);
            properties[match.captured(1).toStdString()] = unescaped(match.captured(2)).toStdString();
        }
    }
    if (!line.isEmpty())
        return fail(Error::Kind::Usage, "the last line ends in a backslash");
    return properties;
}

Result<std::string> importClientProperties(const std::string& path, Profile& profile)
{
    const auto translate = [&](std::string_view text) -> Result<Properties> {
        auto properties = TRY(parseProperties(text));
        TRY(translateJaas(properties));
        translateSasl(properties);
        TRY(translateTls(properties));
        translateRegistry(properties, profile);
        return properties;
    };
    const auto properties = translate(TRY(loadText(path, 1 << 20)));
    if (!properties)
        return within(path, properties.error());
    std::vector<std::string> ignored;
    for (const auto& [name, value] : *properties) {
        if (name == "bootstrap.servers")
            profile.kafka.bootstrap = value;
        else if (isForeign(name, value))
            ignored.push_back(name);
        else
            profile.kafka.properties[name] = value;
    }
    return ignored.empty() ? ""
                           : fmt::format("Left out of {}, as not for this client: {}.", printable(path),
                                         someOf(ignored, 8));
}

} // namespace tidemark
