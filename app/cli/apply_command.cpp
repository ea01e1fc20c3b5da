#include "app/cli/edit_command.h"

namespace tidemark::cli {
namespace {

class ApplyCommand final : public EditCommand {
    void declareOwn(Arguments& arguments) override
    {
        arguments.option("PLAN", "", m_path, "A file saved by --save-plan");
    }

    Result<EditRequest> request(const Profile&) const override
    {
        if (!m_path)
            return fail(Error::Kind::Usage, "Name the plan's file");
        return EditRequest{SavedPlanRequest{*m_path}};
    }

    std::optional<std::string> m_path;
};

} // namespace

std::unique_ptr<Command> applyCommand()
{
    return std::make_unique<ApplyCommand>();
}

} // namespace tidemark::cli
