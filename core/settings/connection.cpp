#include "core/settings/connection.h"

#include "core/settings/profile_file.h"
#include "core/text/words.h"

#include "core/decode/schema_registry.h"
#include "core/settings/secrets.h"
#include <ranges>

namespace tidemark {

Result<Connection> Connection::open(const Profile& profile, const Wait& wait)
{
    auto unlocked = withStoredSecrets(profile);
    TRY(requireSecrets(unlocked));
    const auto cluster = std::make_shared<Cluster>(unlocked.kafka);
    for (auto& store : unlocked.stores)
        store.jump = cluster->jump();
    return Connection{std::move(unlocked), cluster, wait};
}

StoreSpec Connection::reach(StoreSpec store) const
{
    store.jump = cluster->jump();
    for (const auto& own : profile.stores) {
        if (own.origin == store.origin && store.password.empty() && store.passwordEnv.empty()) {
            store.password = own.password;
            store.passwordEnv = own.passwordEnv;
        }
    }
    return store;
}

Result<std::shared_ptr<SchemaRegistry>> Connection::registry(const std::string& url) const
{
    const auto& chosen = url.empty() || url == withoutPassword(profile.registry) ? profile.registry : url;
    return chosen.empty() ? Result<std::shared_ptr<SchemaRegistry>>()
                          : SchemaRegistry::open({chosen, profile.registryCa, cluster->jump(), wait.timeout});
}

std::vector<std::string> commandWords(const std::string& command, const Profile& profile)
{
    if (!profile.name.empty())
        return {"tidemark-cli", command, "--profile", profile.name};
    std::vector<std::string> words{"tidemark-cli", command, "-b", profile.kafka.bootstrap};
    if (!profile.kafka.jumpHost.empty())
        words.insert(words.end(), {"--jump-host", profile.kafka.jumpHost});
    for (const auto& [name, value] : profile.kafka.properties) {
        if (!isSecretProperty(name))
            words.insert(words.end(), {"-X", fmt::format("{}={}", name, value)});
    }
    return words;
}

Result<> Policy::permit(const std::set<std::string>& names, const std::vector<std::string>& confirmed) const
{
    if (safety == Safety::ReadOnly)
        return fail(Error::Kind::Refused, "The profile {} makes this cluster read-only", inQuotes(profile));
    std::vector<std::string> missing;
    for (const auto& name : names) {
        if (safety == Safety::Production && std::ranges::count(confirmed, name) == 0)
            missing.push_back(printable(name));
    }
    if (!missing.empty())
        return fail(Error::Kind::Refused,
                    "The profile {} marks this cluster as production; add --confirm with {}",
                    inQuotes(profile), someOf(missing));
    return {};
}

static bool leadsTo(const Profile& saved, const Profile& used, const ClusterFacts& facts)
{
    if (!saved.clusterId.empty() && saved.clusterId == facts.id)
        return true;
    // A profile that has never connected has only its addresses to go by.
    const auto dialled = split(used.kafka.bootstrap, ',');
    return std::ranges::any_of(split(saved.kafka.bootstrap, ','), [&](std::string_view address) {
        return std::ranges::count(facts.brokers | std::views::values, trimmed(address)) +
                   std::ranges::count(dialled, trimmed(address), trimmed) >
               0;
    });
}

Result<Policy> policyFor(const Profile& profile, const ClusterFacts& facts)
{
    const auto saved = loadProfiles();
    if (!saved)
        return fail(Error::Kind::Refused, "Cannot tell whether a profile protects this cluster: {}",
                    saved.error().message);
    const auto own = std::ranges::find(*saved, profile.name, &Profile::name);
    const bool asSaved = own != saved->end() && own->kafka.bootstrap == profile.kafka.bootstrap;
    Policy policy{profile.safety, profile.name, profile.mirrors};
    for (const auto& other : *saved) {
        if (other.name != profile.name && !leadsTo(other, profile, facts))
            continue;
        policy.mirrors.insert(other.mirrors.begin(), other.mirrors.end());
        if (other.safety > policy.safety && (!asSaved || other.name == profile.name)) {
            policy.safety = other.safety;
            policy.profile = other.name;
        }
    }
    return policy;
}

} // namespace tidemark
