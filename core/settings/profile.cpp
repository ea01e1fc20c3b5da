#include "core/settings/profile.h"

#include "core/text/words.h"

#include "core/access/jump_host.h"
#include "core/decode/schema_registry.h"
#include <QRegularExpression>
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
    return std::ranges::any_of(std::initializer_list<std::string_view>{"password", "passphrase", "secret",
                                                                       "key.pem", "jaas",
                                                                       "oauthbearer.config", "user.info",
                                                                       "keystore.key", "private.key"},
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

Result<> Profile::check() const
{
    static const QRegularExpression name(R"(^[\w.-]*)");
    for (const auto& property : kafka.properties | std::views::keys) {
        if (!isKafkaProperty(property))
            return fail(Error::Kind::Usage, "Kafka has no property {}, or it is not followed by =",
                        name.match(qt(property)).captured().toStdString());
    }
    if (!registry.empty())
        TRY(SchemaRegistry::open({registry}));
    return JumpHost::check(kafka.jumpHost);
}

std::vector<std::string> Profile::commands() const
{
    std::vector<std::string> lines;
    if (!kafka.tokenCommand.empty())
        lines.push_back(kafka.tokenCommand);
    if (!kafka.jumpHost.empty())
        lines.push_back("ssh " + kafka.jumpHost);
    // librdkafka loads these as code, or puts them into the shell command that runs kinit.
    for (const auto& [name, value] : kafka.properties) {
        if (name.starts_with("sasl.kerberos.") || name == "plugin.library.paths" ||
            name.starts_with("ssl.engine") || name == "ssl.providers")
            lines.push_back(fmt::format("{}={}", name, value));
    }
    return lines;
}

} // namespace tidemark
