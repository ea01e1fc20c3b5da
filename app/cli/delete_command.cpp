#include "app/cli/edit_command.h"

namespace tidemark::cli {
namespace {

class DeleteCommand final : public EditCommand {
    void declareOwn(Arguments& arguments) override { declareScope(arguments); }

    Result<EditRequest> request(const Profile& profile) const override
    {
        auto request = TRY(scopedRequest(profile));
        request.action = DeleteRequest();
        return request;
    }
};

} // namespace

std::unique_ptr<Command> deleteCommand()
{
    return std::make_unique<DeleteCommand>();
}

} // namespace tidemark::cli
