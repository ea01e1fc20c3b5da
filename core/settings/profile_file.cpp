#include "core/settings/profile_file.h"

#include "core/decode/schema_registry.h"
#include "core/settings/folders.h"
#include "core/settings/toml_text.h"
#include "core/text/output.h"
#include "core/text/times.h"
#include "core/text/words.h"

#include <QLockFile>

#include "core/access/jump_host.h"
#include "core/settings/secrets.h"
#include <sstream>

namespace tidemark {
namespace {

constexpr int profilesVersion = 1;
constexpr std::int64_t largestProfiles = 4 << 20;

std::unexpected<Error> badProfileAt(const toml::node& node, const std::string& why)
{
    return fail(Error::Kind::Usage, "{}, line {}: {}", *node.source().path, node.source().begin.line, why);
}

Result<std::vector<std::string>> textsIn(const toml::node& node)
{
    std::vector<std::string> texts;
    if (!node.is_array())
        return badProfileAt(node, "expected a list");
    for (const auto& item : *node.as_array()) {
        if (!item.is_string())
            return badProfileAt(item, "expected text in quotes");
        texts.push_back(**item.as_string());
    }
    return texts;
}

/// Unquoted, TOML reads `security.protocol` as nested tables.
Result<> collectProperties(const toml::node& node, const std::string& name, Properties& properties)
{
    if (constexpr std::size_t longestName = 1024; name.size() > longestName)
        return badProfileAt(node,
                            fmt::format("a Kafka property's name is at most {} bytes long", longestName));
    if (const auto* table = node.as_table()) {
        for (const auto& [key, child] : *table)
            TRY(collectProperties(child, name + (name.empty() ? "" : ".") + std::string(key.str()),
                                  properties));
    } else if (node.is_string()) {
        properties[name] = **node.as_string();
    } else if (node.is_integer() || node.is_boolean()) {
        properties[name] =
            node.is_integer() ? fmt::to_string(**node.as_integer()) : fmt::to_string(**node.as_boolean());
    } else {
        return badProfileAt(node, "a Kafka property is text, a whole number, true or false");
    }
    return {};
}

Result<> readProfileSetting(Profile& profile, std::string_view key, const toml::node& node)
{
    const std::map<std::string_view, std::string*> texts{{"name", &profile.name},
                                                         {"bootstrap", &profile.kafka.bootstrap},
                                                         {"password_env", &profile.passwordEnv},
                                                         {"cluster_id", &profile.clusterId},
                                                         {"schema_registry", &profile.registry},
                                                         {"schema_registry_ca", &profile.registryCa},
                                                         {"jump_host", &profile.kafka.jumpHost},
                                                         {"token_command", &profile.kafka.tokenCommand}};
    if (key == "kafka")
        return collectProperties(node, "", profile.kafka.properties);
    if (key == "stores") {
        for (const auto& text : TRY(textsIn(node))) {
            const auto store = StoreSpec::parse(text);
            if (!store)
                return badProfileAt(node, store.error().message);
            profile.stores.push_back(*store);
        }
    } else if (key == "mirrors") {
        for (const auto& group : TRY(textsIn(node)))
            profile.mirrors.insert(group);
    } else if (key == "secrets") {
        for (const auto& name : TRY(textsIn(node)))
            profile.secrets.insert(name);
    } else if (key == "stall_after") {
        const auto time = parseDuration(node.value_or(std::string_view()));
        if (!time || *time <= 0s)
            return badProfileAt(node, "stall_after is a duration in quotes, such as \"10m\"");
        profile.stallAfter = *time;
    } else if (key == "safety") {
        const auto safety = parseSafety(node.value_or(std::string_view()));
        if (!safety)
            return badProfileAt(node, safety.error().message);
        profile.safety = *safety;
    } else if (!texts.contains(key)) { // a misspelt `safety` must not pass for a lax profile
        return badProfileAt(node, fmt::format("a profile has no setting {}", inQuotes(key)));
    } else if (!node.is_string()) {
        return badProfileAt(node, fmt::format("{} must be text in quotes", key));
    } else {
        *texts.at(key) = **node.as_string();
    }
    return {};
}

toml::table tableOf(const Profile& profile)
{
    toml::array stores, mirrors;
    for (const auto& store : profile.stores)
        stores.push_back(store.text);
    for (const auto& group : profile.mirrors)
        mirrors.push_back(group);
    toml::table kafka;
    for (const auto& [name, value] : profile.kafka.properties) {
        if (!isSecretProperty(name))
            kafka.insert(name, value);
    }
    toml::table table{{"name", profile.name},
                      {"bootstrap", profile.kafka.bootstrap},
                      {"safety", nameOf(profile.safety)},
                      {"stores", stores}};
    for (const auto& [key, text] : {std::pair("password_env", profile.passwordEnv),
                                    {"cluster_id", profile.clusterId},
                                    {"schema_registry", withoutPassword(profile.registry)},
                                    {"schema_registry_ca", profile.registryCa},
                                    {"jump_host", profile.kafka.jumpHost},
                                    {"token_command", profile.kafka.tokenCommand}}) {
        if (!text.empty())
            table.insert(key, text);
    }
    toml::array secrets;
    for (const auto& name : secretNamesOf(profile))
        secrets.push_back(name);
    if (!secrets.empty())
        table.insert("secrets", secrets);
    if (profile.stallAfter)
        table.insert(
            "stall_after",
            fmt::format("{}s", std::chrono::ceil<std::chrono::seconds>(*profile.stallAfter).count()));
    if (!mirrors.empty())
        table.insert("mirrors", mirrors);
    if (!kafka.empty())
        table.insert("kafka", kafka);
    return table;
}

} // namespace

std::string profilesPath()
{
    return configFolder() + "/profiles.toml";
}

Result<std::vector<Profile>> loadProfiles()
{
    return QFile::exists(qt(profilesPath())) ? readProfiles(profilesPath()) : std::vector<Profile>();
}

Result<std::vector<Profile>> readProfiles(const std::string& path)
{
    std::vector<Profile> profiles;
    const auto parsed = parseToml(TRY(loadText(path, largestProfiles)), path);
    if (!parsed)
        return fail(Error::Kind::Usage, "{}, {}", path, parsed.error().message);
    const auto& file = *parsed;
    if (file["version"].value_or(profilesVersion) > profilesVersion)
        return fail(Error::Kind::Failed, "{} was written by a newer Tidemark", path);
    for (const auto& [key, node] : file) {
        if (key != "version" && (key != "profile" || !node.is_array_of_tables()))
            return badProfileAt(node, "expected version or [[profile]]");
    }
    if (!file.contains("profile"))
        return profiles;
    std::set<std::string> names;
    for (const auto& node : *file["profile"].as_array()) {
        Profile profile;
        for (const auto& [key, value] : *node.as_table())
            TRY(readProfileSetting(profile, key.str(), value));
        if (profile.name.empty() || profile.kafka.bootstrap.empty())
            return badProfileAt(node, "a profile needs a name and a bootstrap");
        if (const auto jump = JumpHost::check(profile.kafka.jumpHost); !jump)
            return badProfileAt(node, jump.error().message);
        if (!names.insert(profile.name).second)
            return badProfileAt(node, fmt::format("a second profile is called {}", inQuotes(profile.name)));
        profiles.push_back(std::move(profile));
    }
    return profiles;
}

Result<Profile> loadProfile(std::string_view name)
{
    std::vector<std::string> names;
    for (const auto& profile : TRY(loadProfiles())) {
        if (profile.name == name)
            return profile;
        names.push_back(profile.name);
    }
    return fail(Error::Kind::Usage, "There is no profile {}; {}", inQuotes(name),
                names.empty() ? "none is saved" : "saved: " + someOf(names, 10));
}

Result<> editProfiles(const std::function<Result<>(std::vector<Profile>&)>& edit)
{
    TRY(makePrivateFolder(configFolder()));
    QLockFile lock(qt(profilesPath() + ".lock"));
    if (!lock.tryLock(2000))
        return fail(Error::Kind::Failed, "Cannot lock {}", profilesPath());
    auto profiles = TRY(loadProfiles());
    TRY(edit(profiles));
    const auto text = profilesText(profiles);
    if (std::ssize(text) > largestProfiles)
        return fail(Error::Kind::Usage, "The profiles would be over the limit of {} MB",
                    largestProfiles >> 20);
    return saveFile(profilesPath(), text);
}

std::string profilesText(std::span<const Profile> profiles)
{
    toml::array tables;
    for (const auto& profile : profiles)
        tables.push_back(tableOf(profile));
    toml::table file{{"version", profilesVersion}};
    if (!tables.empty())
        file.insert("profile", tables);
    std::ostringstream text;
    text << file << '\n';
    return text.str();
}

Result<> saveProfile(const Profile& profile, std::string_view formerName)
{
    return editProfiles([&](std::vector<Profile>& profiles) -> Result<> {
        if (profile.name.empty() || profile.kafka.bootstrap.empty())
            return fail(Error::Kind::Usage, "A profile needs a name and a bootstrap server");
        TRY(profile.check());
        if (profile.name != formerName && std::ranges::count(profiles, profile.name, &Profile::name) > 0)
            return fail(Error::Kind::Usage,
                        "Another profile is already called {}; open that one to change it",
                        inQuotes(profile.name));
        const auto found = std::ranges::find(profiles, formerName, &Profile::name);
        (found == profiles.end() ? profiles.emplace_back() : *found) = profile;
        return {};
    });
}

Result<> importProfiles(std::span<const Profile> imported)
{
    // A stranger's profile must not collect the passwords that a former one of its name left behind.
    const auto add = [&](std::vector<Profile>& profiles) -> Result<> {
        for (const auto& profile : profiles) {
            if (std::ranges::count(imported, profile.name, &Profile::name) > 0)
                return fail(Error::Kind::Usage, "Another profile is already called {}",
                            inQuotes(profile.name));
        }
        for (const auto& profile : imported)
            forgetSecrets(profiles.emplace_back(profile));
        return {};
    };
    return imported.empty() ? fail(Error::Kind::Usage, "The file holds no profiles") : editProfiles(add);
}

Result<> removeProfile(std::string_view name)
{
    forgetSecrets(TRY(loadProfile(name)));
    return editProfiles([&](std::vector<Profile>& profiles) -> Result<> {
        std::erase_if(profiles, [&](const Profile& profile) { return profile.name == name; });
        return {};
    });
}

Result<> rememberClusterId(const Profile& profile, const std::string& clusterId)
{
    if (profile.name.empty() || profile.clusterId == clusterId)
        return {};
    return editProfiles([&](std::vector<Profile>& profiles) -> Result<> {
        for (auto& saved : profiles) {
            if (saved.name == profile.name && saved.kafka.bootstrap == profile.kafka.bootstrap)
                saved.clusterId = clusterId;
        }
        return {};
    });
}

} // namespace tidemark
