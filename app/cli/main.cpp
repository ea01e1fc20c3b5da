#include "app/cli/command.h"
#include "core/platform/platform.h"

#include <QCoreApplication>

using namespace tidemark;
using namespace tidemark::cli;

static Exit exitAfter(const Error& error)
{
    // The reader closed its pipe, as `head` does.
    if (error.kind == Error::Kind::Cancelled)
        return Exit::Done;
    note("tidemark-cli: " + error.message);
    return error.kind == Error::Kind::Usage ? Exit::Usage : Exit::Failed;
}

int main(int argc, char** argv)
{
    platform::ignoreBrokenPipes();
    // Qt's sockets and plug-ins need an application. It gets no options, and no locale to warn about.
    const auto locale = qgetenv("LC_ALL");
    qputenv("LC_ALL", "C.UTF-8");
    int programOnly = 1;
    const QCoreApplication application(programOnly, argv);
    locale.isNull() ? qunsetenv("LC_ALL") : qputenv("LC_ALL", locale); // for the user's own commands

    struct Entry {
        const char* name;
        const char* description;
        std::unique_ptr<Command> command;
    };
    const Entry entries[]{
        {"offsets", "Show consumers' offsets and lag", offsetsCommand()},
        {"discover", "Find the offsets on a Redis, ZooKeeper or SQL server", discoverCommand()},
        {"compare", "Compare a group's offsets in two stores", compareCommand()},
        {"check", "Say by exit status whether consumers are healthy", checkCommand()},
        {"serve", "Serve offsets and lag as Prometheus metrics", serveCommand()},
        {"report", "Save an incident report as one HTML file", reportCommand()},
        {"reset", "Move a group's offsets", resetCommand()},
        {"copy", "Copy offsets to another group, store or cluster", copyCommand()},
        {"delete", "Delete a group's or a topic's offsets", deleteCommand()},
        {"undo", "Put back the offsets from before an edit", undoCommand()},
        {"apply", "Apply a plan saved by --save-plan", applyCommand()},
        {"journal", "List the edits that were made", journalCommand()},
        {"tail", "Read, search and export records", tailCommand()},
        {"replay", "Copy a range of records to another topic or cluster", replayCommand()},
        {"produce", "Write one record, or load an export", produceCommand()},
        {"run", "Run a batch consumer that commits as it processes", runCommand()},
        {"test", "Try each step of connecting, and say what to change", testCommand()},
        {"profiles", "List, save, share or remove saved connections", profilesCommand()},
    };
    Arguments arguments("tidemark-cli", "Kafka consumers' offsets and lag, wherever they are kept");
    Command* chosen = nullptr;
    for (const auto& entry : entries) {
        auto options =
            arguments.command(entry.name, entry.description, [&] { chosen = entry.command.get(); });
        entry.command->declare(options);
    }
    if (const auto status = arguments.parse(argc, argv))
        return *status;

    const auto result = chosen->run();
    // No destructors: closing librdkafka's connections can take longer than the command did.
    std::_Exit(static_cast<int>(result ? *result : exitAfter(result.error())));
}
