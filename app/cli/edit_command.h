#pragma once

#include "app/cli/command.h"
#include "core/edit/apply.h"

namespace tidemark::cli {

/// What reset, copy, delete, undo and apply share: a preview and, with --execute, the write.
class EditCommand : public Command {
public:
    void declare(Arguments& arguments) final;
    Result<Exit> run() final;

protected:
    virtual void declareOwn(Arguments& arguments) = 0;
    virtual Result<EditRequest> request(const Profile& profile) const = 0;

    /// --group and --topic, for the commands that take them.
    void declareScope(Arguments& arguments);
    Result<EditRequest> scopedRequest(const Profile& profile) const;

    std::vector<std::string> m_groups;
    std::vector<std::string> m_topics;
    bool m_allGroups = false;
    bool m_export = false;

private:
    Result<Exit> execute(const Preview& preview, Millis observe);
    Result<> print(const Plan& plan, const Applied* applied, std::string_view unwritten) const;

    bool m_dryRun = false, m_execute = false, m_whenStopped = false, m_replaceUnreadable = false;
    std::optional<std::string> m_savePlan, m_saveSkipped, m_observe, m_reason;
    std::vector<std::string> m_confirmed;
    std::string m_format = "table";
};

} // namespace tidemark::cli
