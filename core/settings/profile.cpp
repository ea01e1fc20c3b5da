#include "core/settings/profile.h"

#include "core/text/words.h"

#include <ranges>

namespace tidemark {

std::string_view nameOf(Safety safety)
{
    switch (safety) {
    case Safety::Normal: return "normal";
    case Safety::Production: return "production";
    case Safety::ReadOnly: return "read-only";
    }
    return {};
}

Result<Safety> parseSafety(std::string_view name)
{
    for (const auto safety : {Safety::Normal, Safety::Production, Safety::ReadOnly}) {
        if (nameOf(safety) == name)
            return safety;
    }
    return fail(Error::Kind::Usage, "safety must be normal, production or read-only, not {}", inQuotes(name));
}

bool isSecretProperty(std::string_view name)
{
    const auto mentions = [&](std::string_view word) { return name.contains(word); };
    return std::ranges::any_of(
        std::initializer_list<std::string_view>{"password", "passphrase", "secret", "key.pem", "jaas",
                                                "oauthbearer.config", "user.info", "keystore.key"},
        mentions);
}

Result<StoreSpec> Profile::onlyStore() const
{
    if (stores.size() == 1)
        return stores.front();
    return fail(Error::Kind::Usage, "Say which store: {}",
                fmt::join(stores | std::views::transform(&StoreSpec::text), " or "));
}

void Profile::setMirror(const std::string& group, bool mirror)
{
    if (mirror)
        mirrors.insert(group);
    else
        mirrors.erase(group);
}

bool Profile::lacksKafkaPassword() const
{
    return kafka.properties.contains("sasl.username") && !kafka.properties.contains("sasl.password") &&
           (passwordEnv.empty() || !qEnvironmentVariableIsSet(passwordEnv.c_str()));
}

Result<KafkaSettings> Profile::kafkaWithSecrets() const
{
    if (lacksKafkaPassword()) {
        return fail(
            Error::Kind::Denied, "Kafka needs the password of {}: {}", kafka.properties.at("sasl.username"),
            passwordEnv.empty() ? "give sasl.password, or name a variable in the profile's password_env"
                                : fmt::format("the variable {} is not set", passwordEnv));
    }
    auto settings = kafka;
    if (!passwordEnv.empty() && qEnvironmentVariableIsSet(passwordEnv.c_str()))
        settings.properties.try_emplace("sasl.password", qgetenv(passwordEnv.c_str()).toStdString());
    return settings;
}

} // namespace tidemark
