#include "app/cli/record_options.h"
#include "core/platform/platform.h"
#include "core/replay/replay.h"
#include "core/settings/profile_file.h"
#include "core/text/words.h"

namespace tidemark::cli {
namespace {

class ReplayCommand final : public Command {
    void declare(Arguments& arguments) override
    {
        m_query.addTo(arguments, false);
        arguments.option("--to-topic", "TOPIC", m_toTopic, "The topic to write, which must exist");
        arguments.option("--to-profile", "NAME", m_toProfile, "Another cluster");
        arguments.option("--rate", "N", m_rate, "At most this many records a second");
        arguments.flag("--restart", m_restart, "Begin anew, and not where the same replay was left");
        m_write.addTo(arguments);
        m_connection.addTo(arguments);
    }

    Result<Exit> run() override
    {
        if (!m_query.from || !m_query.until || !m_toTopic)
            return fail(Error::Kind::Usage, "A replay needs --topic, --from, --until and --to-topic");
        if (m_query.search.select)
            return fail(Error::Kind::Usage,
                        "A replay copies whole records; for --select, use run with a kafka: sink");
        const auto connection = TRY(connect());
        ReplayRequest request{
            .query = TRY(m_query.queryFor(connection.profile)), .toTopic = *m_toTopic, .restart = m_restart};
        if (m_toProfile)
            request.toProfile = unlocked(TRY(loadProfile(*m_toProfile)));
        if (m_rate)
            request.recordsPerSecond = TRY(parseRate(*m_rate));
        auto preview = TRY(previewReplay(request, connection));
        std::ranges::for_each(preview.sentences(), note);
        if (!m_write.execute) {
            RowWriter writer(RowFormat::Table, {"topic", "partition", "from", "until"}, toStandardOutput());
            for (const auto& [partition, from, until] : preview.plan.ranges)
                writer.add({partition.topic, partition.partition, from, until});
            TRY(writer.finish());
            note("This was a dry run. Add --execute to write.");
            return Exit::Done;
        }
        const auto result = runReplay(preview, platform::stopOnInterrupt(), m_write.reason.value_or(""),
                                      m_write.confirmed, terminalListener());
        clearProgress();
        note(fmt::format("Replayed {}.{}", counted(TRY(result).progress.matches, "record"),
                         result->stopped ? " The same command resumes it." : ""));
        return result->stopped || result->gap ? Exit::Partial : Exit::Done;
    }

    QueryOptions m_query;
    WriteOptions m_write;
    std::optional<std::string> m_toTopic, m_toProfile, m_rate;
    bool m_restart = false;
};

} // namespace

std::unique_ptr<Command> replayCommand()
{
    return std::make_unique<ReplayCommand>();
}

} // namespace tidemark::cli
