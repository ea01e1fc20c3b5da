#include "app/cli/command.h"
#include "core/settings/profile_file.h"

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
        arguments.choice("--format", {"table", "json"}, m_format, "json is JSON Lines");
    }

    Result<Exit> run() override
    {
        if (m_save && m_remove)
            return fail(Error::Kind::Usage, "Give --save or --remove, not both");
        if (!m_save && (m_connection.given() || !m_safety.empty() || m_passwordEnv || !m_mirrors.empty()))
            return fail(Error::Kind::Usage, "These options need --save NAME");
        TRY(m_save ? save() : m_remove ? removeProfile(*m_remove) : list());
        return Exit::Done;
    }

    Result<> save()
    {
        auto profile = TRY(m_connection.resolve());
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
        const auto typed = [](const StoreSpec& store) { return !store.password.empty(); };
        if (std::ranges::any_of(profile.stores, typed) ||
            std::ranges::any_of(profile.kafka.properties | std::views::keys, isSecretProperty))
            note("Passwords are never saved. Name a variable with --password-env, or with password_env= in a "
                 "store string.");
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

    std::optional<std::string> m_save, m_remove, m_passwordEnv;
    std::vector<std::string> m_mirrors;
    std::string m_safety;
    std::string m_format = "table";
};

} // namespace

std::unique_ptr<Command> profilesCommand()
{
    return std::make_unique<ProfilesCommand>();
}

} // namespace tidemark::cli
