#pragma once

#include "app/connection_options.h"
#include "core/settings/connection.h"
#include "core/text/row_writer.h"

namespace tidemark::cli {

enum class Exit { Done = 0, Failed = 1, Usage = 2, Partial = 3 };

class Command {
public:
    virtual ~Command() = default;
    virtual void declare(Arguments& arguments) = 0;
    virtual Result<Exit> run() = 0;

protected:
    /// The cluster lives as long as the command, which is never destroyed: see main().
    Result<Connection> connect();

    ConnectionOptions m_connection;

private:
    std::shared_ptr<Cluster> m_cluster;
};

/// With its passwords, from the environment, the keychain or the person at the terminal.
Profile unlocked(const Profile& profile);
/// A line on standard error.
void note(std::string_view message);
RowFormat rowFormat(std::string_view name);

std::unique_ptr<Command> offsetsCommand();
std::unique_ptr<Command> discoverCommand();
std::unique_ptr<Command> compareCommand();
std::unique_ptr<Command> checkCommand();
std::unique_ptr<Command> serveCommand();
std::unique_ptr<Command> reportCommand();
std::unique_ptr<Command> resetCommand();
std::unique_ptr<Command> copyCommand();
std::unique_ptr<Command> deleteCommand();
std::unique_ptr<Command> undoCommand();
std::unique_ptr<Command> applyCommand();
std::unique_ptr<Command> journalCommand();
std::unique_ptr<Command> tailCommand();
std::unique_ptr<Command> runCommand();
std::unique_ptr<Command> replayCommand();
std::unique_ptr<Command> produceCommand();
std::unique_ptr<Command> profilesCommand();
std::unique_ptr<Command> testCommand();

} // namespace tidemark::cli
