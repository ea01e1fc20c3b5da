#include "app/cli/edit_command.h"
#include "core/settings/profile_file.h"

namespace tidemark::cli {
namespace {

class CopyCommand final : public EditCommand {
    void declareOwn(Arguments& arguments) override
    {
        declareScope(arguments);
        arguments.option("--to-store", "STORE", m_toStore, "The store to write; the same one by default");
        arguments.option("--to-group", "GROUP", m_toGroup, "The group to write; the same name by default");
        arguments.option("--to-profile", "NAME", m_toProfile,
                         "Another cluster, where offsets are found by timestamp");
    }

    Result<EditRequest> request(const Profile& profile) const override
    {
        CopyRequest copy{.toGroup = m_toGroup};
        if (m_toStore)
            copy.toStore = TRY(StoreSpec::parse(*m_toStore));
        if (m_toProfile)
            copy.toProfile = unlocked(TRY(loadProfile(*m_toProfile)));
        auto request = TRY(scopedRequest(profile));
        request.action = copy;
        return request;
    }

    std::optional<std::string> m_toStore, m_toGroup, m_toProfile;
};

} // namespace

std::unique_ptr<Command> copyCommand()
{
    return std::make_unique<CopyCommand>();
}

} // namespace tidemark::cli
