#include "core/jobs/runner.h"

#include "core/jobs/shift.h"
#include "core/records/scan.h"
#include "core/text/words.h"

#include <ranges>

namespace tidemark {
namespace {

constexpr Millis surveyInterval = 2s;
/// A failure that has lasted this many timeouts stops the job.
constexpr int timeoutsOfPatience = 6;

class Runner {
public:
    Runner(JobContext& context, Wait wait)
        : m_context(context), m_job(context.job), m_wait(std::move(wait)),
          m_partitions(context.bounds.partitions)
    {
    }

    Result<> run()
    {
        if (m_job.subscribe) {
            const auto topics = topicsOf(m_job.topics);
            const auto& group = m_job.group.empty() ? m_context.ledger.group() : m_job.group;
            if (group.empty())
                return fail(Error::Kind::Usage, "Runners find each other by a group's name; give --group");
            m_member = TRY(kafka::GroupMember::join(m_context.ledger.connection().cluster->settings(), group,
                                                    {topics.begin(), topics.end()}));
            m_context.ledger.actAs(m_member.get());
        }
        while (true) {
            const auto batchesBefore = m_context.batches;
            const auto finished = step();
            if (finished && *finished)
                return {};
            if (!finished)
                TRY(recoverFrom(finished.error()));
            else if (m_context.batches > batchesBefore || since(m_lastFailure) > 3 * m_wait.timeout)
                m_failingSince.reset();
        }
    }

private:
    /// True when the job is over.
    Result<bool> step()
    {
        if (m_member && TRY(m_member->poll())) {
            m_shift.reset();
            if (m_member->assignment())
                m_context.options.onNote(
                    {fmt::format("The group gave this runner {}.",
                                 counted(std::ssize(*m_member->assignment()), "partition"))});
        }
        if (m_wait.stopped()) {
            if (m_shift)
                TRY(m_shift->closeBatch());
            return true;
        }
        if (!m_context.options.gate->open() || (m_member && !m_member->assignment())) {
            m_wait.pause(20ms);
            return false;
        }
        if (!m_sinkOpen)
            TRY(m_context.sink.open());
        m_sinkOpen = true;
        if (!m_shift)
            m_shift = TRY(Shift::start(m_context, m_member ? *m_member->assignment() : m_partitions));

        const auto progress = TRY(m_shift->advance());
        if (progress == Shift::Progress::Restart)
            m_shift.reset();
        else if (progress == Shift::Progress::Working && since(m_lastSurvey) > surveyInterval)
            TRY(survey());
        return progress == Shift::Progress::Finished;
    }

    /// Looks for new partitions, the logs' ends, and offsets that were changed while nothing arrived.
    Result<> survey()
    {
        m_lastSurvey = Clock::now();
        TRY(m_shift->checkIdle());
        auto view = m_context.ledger.connection().view();
        const auto facts = TRY(view.facts());
        const auto partitions = TRY(partitionsOf(m_job.topics, *facts));
        m_shift->noteEnds(kafka::watermarks(view, topicsOf(m_job.topics)));
        if (!m_member && !m_job.until && partitions != m_partitions) {
            TRY(m_shift->closeBatch());
            m_partitions = partitions;
            m_shift.reset();
        }
        return {};
    }

    Result<> recoverFrom(const Error& error)
    {
        m_shift.reset();
        const bool moved = error.kind == Error::Kind::Moved;
        if (moved && !m_member)
            return fail(Error::Kind::Refused,
                        "Stopped, because another runner or a reset has moved the offsets. {}",
                        error.message);
        if (!moved && error.kind != Error::Kind::Unreachable)
            return std::unexpected(error);
        m_lastFailure = Clock::now();
        if (!m_failingSince) {
            m_failingSince = m_lastFailure;
            m_context.options.onNote({error.message + ". Going back to the stored offsets."});
        }
        if (since(*m_failingSince) > timeoutsOfPatience * m_wait.timeout || (m_wait.stopped() && !moved))
            return std::unexpected(error);
        m_sinkOpen &= moved;
        m_wait.pause(moved ? 50ms : 300ms);
        return {};
    }

    JobContext& m_context;
    const JobSpec& m_job;
    Wait m_wait;
    std::vector<TopicPartition> m_partitions;
    std::unique_ptr<kafka::GroupMember> m_member;
    std::unique_ptr<Shift> m_shift;
    bool m_sinkOpen = false;
    Clock::time_point m_lastSurvey = Clock::now(), m_lastFailure;
    std::optional<Clock::time_point> m_failingSince;
};

Result<Filter> filterOf(const JobSpec& job, const Connection& connection)
{
    TRY(job.check());
    auto filter = TRY(Filter::compile(job.search, connection));
    filter.strict = true;
    return filter;
}

} // namespace

Result<> runJob(const JobSpec& job, const Connection& connection, const RunOptions& options)
{
    const auto filter = TRY(filterOf(job, connection));
    if (job.subscribe && options.noCommit)
        return fail(
            Error::Kind::Usage,
            "A runner that commits nothing must not take partitions from those that do; drop --subscribe");
    const auto store = connection.reach(job.store.value_or(StoreSpec()));
    if (!options.noCommit)
        TRY(store.requireWritable());
    // A stop request must not cut short the calls that finish the batch in hand.
    Ledger ledger(connection.until({}), store, TRY(store.groupFor(job.group)), options.noCommit);
    const auto sink = TRY(Sink::create(job, ledger, options.standardOutput));
    options.onNote({options.noCommit
                        ? "No offsets will be written, so another run repeats these records."
                        : fmt::format("{}: {}.", sink->exactlyOnce() ? "Exactly once" : "At least once",
                                      sink->condition())});
    const auto bounds = TRY(admitJob(job, ledger, options, connection.wait));
    JobContext context{job, options, filter, bounds, ledger, *sink};
    return Runner(context, connection.wait).run();
}

Result<std::string> previewJob(const JobSpec& job, const Connection& connection, std::int64_t count)
{
    const auto filter = TRY(filterOf(job, connection));
    const auto store = connection.reach(job.store.value_or(StoreSpec()));
    Ledger ledger(connection, store, TRY(store.groupFor(job.group)), true);
    const Query query{.span{.topics = job.topics, .from = job.start, .until = Position()}, .limit = count};
    auto plan = TRY(planRead(query.span, connection));
    const auto partitions = plan.ranges | std::views::transform(&Range::partition);
    const auto stored = TRY(ledger.fetch(std::vector(partitions.begin(), partitions.end())));
    constexpr Offset mostOffsets = 100'000;
    for (std::size_t index = 0; index < stored.size(); ++index) {
        auto& range = plan.ranges[index];
        range.from = std::min(stored[index].offset.value_or(range.from), *range.until);
        range.until = range.from + std::min(*range.until - range.from, mostOffsets);
    }
    auto format =
        job.sink->kind == SinkSpec::Kind::Stdout ? job.format : RecordFormat(RecordFormat::Kind::Json);
    format.makeSafeForTerminal();
    std::string text, notes;
    const auto result = TRY(scan(query, filter, plan, connection, lanesTo(format, toString(text)),
                                 {[&](const Note& note) { notes += note.text + '\n'; }}));
    return notes + (text.empty() ? fmt::format("None of the next {} would reach the sink.\n",
                                               counted(result.progress.records, "record"))
                                 : text);
}

} // namespace tidemark
