#include "app/cli/command.h"
#include "core/settings/profile_file.h"

#include "core/settings/secrets.h"
#include "core/text/words.h"
#include <ranges>

namespace tidemark::cli {
namespace {

class ProfilesCommand final : public Command {
    void declare(Arguments& arguments) override
    {
        m_connection.addTo(arguments);
        arguments.option("--save", "NAME", m_save,
                         "Save the connection options; to change a profile, also give --profile");
        arguments.choice("--safety", {"normal", "production", "read-only"}, m_safety,
                         "What the saved profile may write");
        arguments.option("--password-env", "VARIABLE", m_passwordEnv,
                         "Where the saved profile finds sasl.password");
        arguments.option("--mirror", "GROUP", m_mirrors, "Mark a group whose offsets only copy a checkpoint");
        arguments.option("--remove", "NAME", m_remove, "Remove a profile");
        arguments.option("--export", "NAME", m_exports, "Print a profile to share; it holds no passwords");
        arguments.option("--import", "FILE", m_import, "Add the profiles that --export printed");
        arguments.flag("--allow-commands", m_allowCommands, "Import them though they run commands");
        arguments.choice("--format", {"table", "json"}, m_format, "json is JSON Lines");
    }

    Result<Exit> run() override
    {
        if (m_save.has_value() + m_remove.has_value() + m_import.has_value() + !m_exports.empty() > 1)
            return fail(Error::Kind::Usage, "Give one of --save, --remove, --export and --import");
        if (!m_save && (m_connection.given() || !m_safety.empty() || m_passwordEnv || !m_mirrors.empty()))
            return fail(Error::Kind::Usage, "These options need --save NAME");
        TRY(m_save              ? save()
            : m_remove          ? removeProfile(*m_remove)
            : m_import          ? takeIn()
            : m_exports.empty() ? list()
                                : share());
        return Exit::Done;
    }

    Result<> save()
    {
        auto profile = withKeychainSecrets(TRY(m_connection.resolve()));
        const auto formerName = profile.name == *m_save ? profile.name : "";
        profile.name = *m_save;
        profile.passwordEnv = m_passwordEnv.value_or(profile.passwordEnv);
        profile.mirrors.insert(m_mirrors.begin(), m_mirrors.end());
        if (!m_safety.empty())
            profile.safety = TRY(parseSafety(m_safety));
        // Knowing the cluster's ID lets the profile guard it under any address.
        const auto connection = Connection::open(profile, TRY(m_connection.wait()));
        const auto facts = connection ? connection->view().facts() : std::unexpected(connection.error());
        profile.clusterId = facts ? (*facts)->id : m_connection.bootstrap ? "" : profile.clusterId;
        TRY(saveProfile(profile, formerName));

        note(fmt::format("Saved {} in {}.", profile.name, profilesPath()));
        if (!facts)
            note("It could not be tried: " + facts.error().message);
        if (const auto kept = keepSecrets(profile); !kept)
            note(kept.error().message);
        return {};
    }

    Result<> share() const
    {
        std::vector<Profile> profiles;
        profiles.reserve(m_exports.size());
        for (const auto& name : m_exports)
            profiles.push_back(TRY(loadProfile(name)));
        return toStandardOutput()(profilesText(profiles));
    }

    Result<> takeIn() const
    {
        const auto profiles = TRY(readProfiles(*m_import));
        bool runsCommands = false;
        for (const auto& profile : profiles) {
            for (const auto& command : profile.commands())
                note(fmt::format("{} runs: {}", printable(profile.name), printable(command)));
            runsCommands |= !profile.commands().empty();
        }
        if (runsCommands && !m_allowCommands)
            return fail(Error::Kind::Refused,
                        "Nothing was imported. If you trust these, add --allow-commands");
        TRY(importProfiles(profiles));
        note(fmt::format("Imported {}.", counted(std::ssize(profiles), "profile")));
        return {};
    }

    Result<> list() const
    {
        RowWriter writer(rowFormat(m_format), {"name", "bootstrap", "safety", "stores"}, toStandardOutput());
        for (const auto& profile : TRY(loadProfiles())) {
            const auto stores =
                fmt::to_string(fmt::join(profile.stores | std::views::transform(&StoreSpec::text), " "));
            writer.add({profile.name, profile.kafka.bootstrap, nameOf(profile.safety), stores});
        }
        return writer.finish();
    }

    std::optional<std::string> m_save, m_remove, m_import, m_passwordEnv;
    bool m_allowCommands = false;
    std::vector<std::string> m_mirrors, m_exports;
    std::string m_safety;
    std::string m_format = "table";
};

} // namespace

std::unique_ptr<Command> profilesCommand()
{
    return std::make_unique<ProfilesCommand>();
}

} // namespace tidemark::cli
