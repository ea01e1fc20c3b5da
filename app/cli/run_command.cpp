#include "app/cli/record_options.h"
#include "core/jobs/runner.h"
#include "core/platform/platform.h"
#include "core/text/times.h"
#include "core/text/words.h"

namespace tidemark::cli {
namespace {

class RunCommand final : public Command {
    void declare(Arguments& arguments) override
    {
        const auto setting = [&](std::string name, const char* placeholder, const char* help) {
            auto& value = m_settings[name];
            std::ranges::replace(name, '_', '-');
            arguments.option("--" + name, placeholder, value, help);
        };
        arguments.option("JOB", "", m_file, "A TOML job file; flags override it");
        setting("group", "GROUP", "Whose offsets the job keeps");
        arguments.option("--topic", "TOPIC", m_topics, "A topic to read");
        setting("sink", "SINK",
                "stdout, exec:COMMAND, file:///folder, kafka:TOPIC, redis://…?stream=KEY or "
                "?counter=HASH&by=EXPR");
        m_search.addTo(arguments);
        setting("start", "POS", "Where a partition with nothing stored begins (earliest)");
        setting("until", "POS", "Where to stop, exclusive");
        setting("limit", "N", "Stop after handing the sink this many records");
        setting("batch_interval", "DURATION", "The longest that a batch gathers (4s)");
        setting("batch_size", "N", "The most records that a batch reads (50000)");
        setting("dead_letter", "TOPIC", "Where records that cannot be decoded go; without it, the job stops");
        setting("on_data_loss", "WHAT",
                "stop (the default), earliest or latest, for an offset outside the log");
        arguments.flag("--subscribe", m_subscribe,
                       "Share the partitions with other runners, through the Kafka group");
        arguments.flag("--take-over", m_options.takeOver, "Run a group whose offsets another program stored");
        arguments.flag("--no-commit", m_options.noCommit, "Write no offsets");
        arguments.option("--observe", "DURATION", m_observe,
                         "Refuse if the offsets move within this time (6s)");
        arguments.option("--confirm", "GROUP", m_options.confirmed,
                         "The group's name again, as production needs");
        arguments.flag("--quiet", m_quiet, "Do not report each batch");
        m_format.addTo(arguments);
        m_connection.addTo(arguments);
    }

    Result<JobSpec> jobFromOptions()
    {
        auto job = m_file ? parseJobFile(TRY(loadText(*m_file, largestJobFile))) : JobSpec();
        if (!job)
            return within(*m_file, job.error());
        for (const auto& [name, value] : m_settings) {
            if (value)
                TRY(job->set(name, *value));
        }
        if (!m_topics.empty())
            job->topics = TRY(TopicChoice::parseAll(m_topics));
        job->subscribe |= m_subscribe;
        job->search =
            m_search.over(job->search, {.registry = m_connection.registry.value_or(job->search.registry)});
        if (m_format.pattern || !m_format.name.empty())
            job->format = TRY(m_format.forStandardOutput());
        if (platform::isTerminal(stdout))
            job->format.makeSafeForTerminal();
        if (!m_connection.bootstrap && !m_connection.profile) {
            m_connection.profile = job->profile.empty() ? std::nullopt : std::optional(job->profile);
            m_connection.bootstrap = job->bootstrap.empty() ? std::nullopt : std::optional(job->bootstrap);
        }
        TRY(job->check());
        return job;
    }

    Result<Exit> run() override
    {
        auto job = TRY(jobFromOptions());
        auto connection = TRY(connect());
        if (!job.store || !m_connection.stores.empty())
            job.store = TRY(connection.profile.onlyStore());
        m_options.observe = TRY(parseDuration(m_observe.value_or("6s")));
        m_options.standardOutput = toStandardOutput();
        m_options.onNote = [](const Note& entry) { note(entry.text); };
        if (!m_quiet) {
            m_options.onBatch = [](const BatchReport& batch) {
                note(
                    fmt::format("Batch {}: {}; {} read, {} to the sink{}, in {}.", batch.number,
                                rangesText(batch.ranges), grouped(batch.records), grouped(batch.written),
                                batch.deadLetters > 0 ? ", " + counted(batch.deadLetters, "dead letter") : "",
                                spoken(batch.took)));
            };
        }
        connection.wait.stop = platform::stopOnInterrupt();
        TRY(runJob(job, connection, m_options));
        return Exit::Done;
    }

    std::optional<std::string> m_file, m_observe;
    std::map<std::string, std::optional<std::string>> m_settings;
    std::vector<std::string> m_topics;
    bool m_subscribe = false, m_quiet = false;
    SearchOptions m_search;
    FormatOptions m_format;
    RunOptions m_options;
};

} // namespace

std::unique_ptr<Command> runCommand()
{
    return std::make_unique<RunCommand>();
}

} // namespace tidemark::cli
