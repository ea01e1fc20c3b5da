#include "app/cli/edit_command.h"
#include "core/text/numbers.h"

namespace tidemark::cli {
namespace {

class UndoCommand final : public EditCommand {
    void declareOwn(Arguments& arguments) override
    {
        arguments.option("ID", "", m_id, "An edit in the journal; this cluster's latest by default");
        arguments.flag("--rewind", m_rewind, "Go back even though the offsets have moved since");
    }

    Result<EditRequest> request(const Profile&) const override
    {
        UndoRequest undo{.rewind = m_rewind};
        if (m_id)
            undo.id = TRY(parseCount(*m_id, "ID"));
        return EditRequest{undo};
    }

    std::optional<std::string> m_id;
    bool m_rewind = false;
};

} // namespace

std::unique_ptr<Command> undoCommand()
{
    return std::make_unique<UndoCommand>();
}

} // namespace tidemark::cli
