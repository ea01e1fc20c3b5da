#include "core/settings/secrets.h"

#include "core/settings/keychain.h"
#include "core/text/words.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>
#include <QUrl>

#include <ranges>

namespace tidemark {
namespace {

const std::string registrySecret = "schema_registry.password", kafkaPassword = "sasl.password";

bool isStoreSecret(std::string_view name)
{
    return name.contains("://");
}

ByName<std::string> secretsIn(const Profile& profile)
{
    ByName<std::string> secrets;
    for (const auto& [name, value] : profile.kafka.properties) {
        if (isSecretProperty(name))
            secrets[name] = value;
    }
    if (const auto password = QUrl(qt(profile.registry)).password(); !password.isEmpty())
        secrets[registrySecret] = password.toStdString();
    for (const auto& store : profile.stores) {
        if (!store.password.empty())
            secrets[store.origin] = store.password;
    }
    return secrets;
}

/// A change of settings can leave a saved name with no use.
bool stillNeeds(const Profile& profile, const std::string& name)
{
    if (isStoreSecret(name))
        return std::ranges::any_of(profile.stores, [&](const StoreSpec& store) {
            return store.origin == name && store.passwordEnv.empty();
        });
    if (name == registrySecret)
        return !QUrl(qt(profile.registry)).userName().isEmpty();
    const auto& properties = profile.kafka.properties;
    const auto has = [&](const char* property) { return properties.contains(property); };
    if (name.starts_with("ssl."))
        return has("ssl.keystore.location") || has("ssl.certificate.location") || has("ssl.certificate.pem");
    return name == kafkaPassword
               ? has("sasl.username")
               : has("sasl.oauthbearer.token.endpoint.url") || name == "sasl.oauthbearer.config";
}

std::string variableFor(const Profile& profile, const std::string& name)
{
    static const QRegularExpression punctuation(R"(\W)");
    if (name == kafkaPassword && !profile.passwordEnv.empty())
        return profile.passwordEnv;
    return isStoreSecret(name) ? ""
                               : "TIDEMARK_" + qt(name).toUpper().replace(punctuation, "_").toStdString();
}

} // namespace

std::set<std::string> secretNamesOf(const Profile& profile)
{
    auto names = profile.secrets;
    names.insert({kafkaPassword, registrySecret});
    std::erase_if(names, [&](const std::string& name) { return !stillNeeds(profile, name); });
    for (const auto secrets = secretsIn(profile); const auto& name : secrets | std::views::keys)
        names.insert(name);
    return names;
}

std::vector<std::string> missingSecrets(const Profile& profile)
{
    const auto secrets = secretsIn(profile);
    std::vector<std::string> missing;
    std::ranges::copy_if(secretNamesOf(profile), std::back_inserter(missing),
                         [&](const auto& name) { return !secrets.contains(name); });
    return missing;
}

void supplySecret(Profile& profile, const std::string& name, const std::string& value)
{
    if (name == registrySecret) {
        QUrl url(qt(profile.registry));
        url.setPassword(qt(value));
        profile.registry = url.toEncoded().toStdString();
    } else if (!isStoreSecret(name)) {
        profile.kafka.properties[name] = value;
    }
    for (auto& store : profile.stores)
        store.password = store.origin == name && store.passwordEnv.empty() ? value : store.password;
}

std::string titleOfSecret(const Profile& profile, const std::string& name)
{
    if (name == kafkaPassword)
        return "Kafka's password for " + printable(profile.kafka.properties.at("sasl.username"));
    return name == registrySecret ? "The schema registry's password"
           : isStoreSecret(name)  ? "The password of " + printable(qt(name).replace(":@", "@").toStdString())
                                  : printable(name);
}

Result<> requireSecrets(const Profile& profile)
{
    for (const auto& name : missingSecrets(profile)) {
        const auto variable = variableFor(profile, name);
        return fail(Error::Kind::Denied, "{} is missing: {}", titleOfSecret(profile, name),
                    variable.empty() ? "add password_env=NAME to its store string"
                                     : fmt::format("the variable {} is not set", variable));
    }
    return {};
}

Profile withKeychainSecrets(Profile profile)
{
    const auto missing = missingSecrets(profile);
    if (profile.name.empty() ||
        std::ranges::none_of(missing, [&](const auto& name) { return profile.secrets.contains(name); }))
        return profile;
    const auto kept =
        QJsonDocument::fromJson(QByteArray::fromStdString(keychain::read(profile.name).value_or("")))
            .object();
    for (const auto& name : missing) {
        if (kept.contains(qt(name)))
            supplySecret(profile, name, kept[qt(name)].toString().toStdString());
    }
    return profile;
}

Profile withStoredSecrets(Profile profile)
{
    for (const auto& name : missingSecrets(profile)) {
        if (const auto variable = variableFor(profile, name);
            !variable.empty() && qEnvironmentVariableIsSet(variable.c_str()))
            supplySecret(profile, name, qgetenv(variable.c_str()).toStdString());
    }
    return withKeychainSecrets(std::move(profile));
}

Result<> keepSecrets(const Profile& profile)
{
    QJsonObject secrets;
    for (const auto& [name, value] : secretsIn(profile)) {
        if (qgetenv(variableFor(profile, name).c_str()).toStdString() != value)
            secrets[qt(name)] = qt(value);
    }
    if (secrets.isEmpty())
        return {};
    if (const auto kept = keychain::write(
            profile.name, QJsonDocument(secrets).toJson(QJsonDocument::Compact).toStdString());
        !kept)
        return fail(
            Error::Kind::Failed,
            "The passwords were not saved, because no keychain took them ({}). Tidemark will ask for them, "
            "unless they are in the environment.",
            printable(kept.error().message));
    return {};
}

void forgetSecrets(const Profile& profile)
{
    if (!secretNamesOf(profile).empty())
        std::ignore = keychain::write(profile.name, std::nullopt);
}

} // namespace tidemark
