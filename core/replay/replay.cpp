#include "core/replay/replay.h"

#include "core/kafka/log_offsets.h"
#include "core/kafka/writer.h"
#include "core/text/escape.h"
#include "core/text/numbers.h"
#include "core/text/times.h"
#include "core/text/words.h"

#include <QCryptographicHash>

#include <ranges>

namespace tidemark {
namespace {

constexpr Millis checkpointInterval = 1s;

struct ReplayState {
    const ReplayPreview& preview;
    Wait wait;
    std::mutex mutex;                     ///< Guards the rest.
    std::map<TopicPartition, Range> left; ///< What the brokers have not yet acknowledged.
    std::int64_t acknowledged = 0;
    Clock::time_point nextTurn = Clock::now();
};

class ReplayLane final : public Lane {
public:
    explicit ReplayLane(ReplayState& state)
        : m_state(state), m_to(state.preview.destination),
          m_writer(kafka::Writer::open(m_to.connection.cluster->settings(), state.wait.timeout))
    {
    }

    Result<> add(const Match& match) override
    {
        if (const auto rate = m_state.preview.request.recordsPerSecond; rate > 0) {
            waitForTurn(rate);
            TRY(flush());
        }
        if (m_state.wait.stopped())
            return {};
        const auto& record = *match.raw;
        if (!m_current || m_current->first.partition != record.partition ||
            m_current->first.topic != record.topic) {
            m_current = &*m_sent.try_emplace({std::string(record.topic), record.partition}).first;
            m_sourcePartitions = m_state.preview.sourcePartitions.find(record.topic)->second;
        }
        if (!m_writer)
            return std::unexpected(m_writer.error());
        TRY((*m_writer)->write(m_to.topic, m_to.partitionFor(record, m_sourcePartitions), record));
        m_current->second = record.offset + 1;
        ++m_count;
        return {};
    }

    Result<> flush() override { return since(m_lastCheckpoint) < checkpointInterval ? Result<>() : finish(); }

    Result<> finish() override
    {
        if (m_writer)
            TRY((*m_writer)->flush());
        m_lastCheckpoint = Clock::now();
        const std::scoped_lock lock(m_state.mutex);
        for (const auto& [partition, next] : m_sent)
            m_state.left.at(partition).from = next;
        m_state.acknowledged += std::exchange(m_count, 0);
        return {};
    }

private:
    void waitForTurn(std::int64_t rate)
    {
        std::unique_lock lock(m_state.mutex);
        const auto turn = std::max(m_state.nextTurn, Clock::now() - 20ms);
        m_state.nextTurn = turn + std::chrono::nanoseconds(1s) / rate;
        lock.unlock();
        if (const auto early = std::chrono::floor<Millis>(turn - Clock::now()); early > 0ms)
            m_state.wait.pause(early);
    }

    ReplayState& m_state;
    const Destination& m_to;
    Result<std::unique_ptr<kafka::Writer>> m_writer;
    std::map<TopicPartition, Offset> m_sent;
    std::pair<const TopicPartition, Offset>* m_current = nullptr;
    PartitionId m_sourcePartitions = 0;
    std::int64_t m_count = 0;
    Clock::time_point m_lastCheckpoint = Clock::now();
};

std::string topicsText(const Span& span)
{
    return fmt::to_string(fmt::join(span.topics | std::views::transform(&TopicChoice::text), " "));
}

} // namespace

Result<std::int64_t> parseRate(std::string_view recordsPerSecond)
{
    const auto rate = TRY(parseCount(recordsPerSecond, "rate"));
    if (rate == 0)
        return fail(Error::Kind::Usage, "The rate must be at least 1; leave it out for no limit");
    return rate;
}

std::string commandFor(const ReplayRequest& request, const Profile& profile)
{
    std::vector<std::string> words{"--to-topic", request.toTopic};
    if (request.toProfile)
        words.insert(words.end(), {"--to-profile", request.toProfile->name});
    if (request.recordsPerSecond > 0)
        words.insert(words.end(), {"--rate", fmt::to_string(request.recordsPerSecond)});
    return commandFor(request.query, profile, "replay") + " " + shellCommand(words);
}

Result<ReplayPreview> previewReplay(const ReplayRequest& request, const Connection& connection)
{
    const auto& query = request.query;
    if (!query.span.until || query.newestFirst || query.limit || !query.search.select.empty())
        return fail(Error::Kind::Usage,
                    "A replay copies whole records, oldest first, over a range with an end");
    const auto target =
        request.toProfile ? TRY(Connection::open(*request.toProfile, connection.wait)) : connection;
    const auto read = request.frozen ? *request.frozen
                                     : FrozenRead{TRY(Filter::compile(query, connection)),
                                                  TRY(planRead(query.span, connection))};
    ReplayPreview preview{request, connection, read.filter, read.plan,
                          TRY(Destination::inspect(target, request.toTopic))};
    if (!preview.plan.unreachable.empty())
        return fail(Error::Kind::Unreachable, "{}", preview.plan.notes.front().text);
    auto view = connection.view();
    const auto facts = TRY(view.facts());
    for (const auto& choice : query.span.topics) {
        preview.sourcePartitions[choice.topic] =
            static_cast<PartitionId>(TRY(TopicChoice{choice.topic}.resolve(*facts)).size());
    }
    // Hashed, because a filter may hold what should not be in the journal.
    auto uncapped = query;
    uncapped.bytesPerSecond = 0;
    const auto ids = TRY(kafka::topicIds(view, topicsOf(query.span.topics)));
    const auto spelled =
        fmt::format("{} {} {} {} {}", commandFor(uncapped, {}), facts->id,
                    fmt::join(ids | std::views::values, " "), preview.destination.clusterId, request.toTopic);
    preview.identity = QCryptographicHash::hash(spelled, QCryptographicHash::Sha256).toHex().toStdString();
    if (const auto unfinished = request.restart || !Journal::changedSince({})
                                    ? std::nullopt
                                    : TRY(TRY(Journal::open())->unfinishedReplay(preview.identity))) {
        preview.resumes = unfinished->id;
        preview.plan = {unfinished->left};
        preview.filter.notBefore = unfinished->notBefore;
        preview.filter.before = unfinished->before;
    }
    return preview;
}

std::vector<std::string> ReplayPreview::sentences() const
{
    const bool filtered = request.query.search.narrows() || filter.before;
    std::vector<std::string> lines{
        fmt::format("Copies {}{} of {} to {} on {}.", filtered ? "the matches among " : "",
                    counted(plan.offsets(), "offset"), topicsText(request.query.span), destination.topic,
                    destination.connection.profile.title()),
        destination.readers};
    // The range reaches past the end's time, for records that came late.
    if (filter.before)
        lines.push_back(
            fmt::format("Only records stamped {}before {} match.",
                        filter.notBefore ? fmt::format("from {} and ", utcTime(*filter.notBefore)) : "",
                        utcTime(*filter.before)));
    if (resumes)
        lines.push_back(fmt::format(
            "This resumes the unfinished replay {}, over the range that it froze. --restart begins anew.",
            *resumes));
    if (std::ranges::count(sourcePartitions | std::views::values, destination.partitions) <
        std::ssize(sourcePartitions))
        lines.emplace_back(
            "The partition counts differ, so records are placed by key, as Java's producer places them.");
    if (request.recordsPerSecond > 0)
        lines.push_back(fmt::format("At {} a second, it takes up to {}.", grouped(request.recordsPerSecond),
                                    spoken(Millis(plan.offsets() * 1000 / request.recordsPerSecond))));
    for (const auto& note : plan.notes)
        lines.push_back(note.text);
    return lines;
}

Result<ScanResult> runReplay(const ReplayPreview& preview, const std::stop_token& stop,
                             const std::string& reason, const std::vector<std::string>& confirmed,
                             const ScanListener& listener)
{
    const auto& span = preview.request.query.span;
    const auto journal = TRY(Journal::open());
    const auto action =
        fmt::format("replay {} from {} until {}{}", topicsText(span), span.from.text, span.until->text,
                    preview.resumes ? fmt::format(", resuming {}", *preview.resumes) : "");
    const auto running = TRY(preview.destination.begin(*journal, action, reason, confirmed));
    const auto source = preview.source.until(stop);
    ReplayState state{preview, source.wait};
    for (const auto& range : preview.plan.ranges)
        state.left[range.partition] = range;

    std::int64_t saved = -1;
    const auto checkpoint = [&]() -> Result<> {
        std::unique_lock lock(state.mutex);
        const auto acknowledged = state.acknowledged;
        if (acknowledged == saved)
            return {};
        const auto ranges = state.left | std::views::values;
        const ReplayProgress progress{
            running.id, {ranges.begin(), ranges.end()}, preview.filter.notBefore, preview.filter.before};
        lock.unlock();
        TRY(journal->saveReplay(preview.identity, progress));
        saved = acknowledged;
        return {};
    };
    TRY(checkpoint());
    auto result =
        scan(preview.request.query, preview.filter, preview.plan, source,
             {[&] { return std::make_unique<ReplayLane>(state); }},
             {listener.onNote, [&](const ScanProgress& progress) {
                  if (const auto kept = checkpoint(); !kept)
                      listener.onNote({"Progress could not be journalled: " + kept.error().message});
                  listener.onProgress(progress);
              }});
    TRY(checkpoint());
    TRY(journal->finish(
        running.id, result && !result->stopped && !result->gap ? EditStatus::Applied : EditStatus::Partial,
        {}));
    if (result)
        result->progress.matches = state.acknowledged;
    return result;
}

} // namespace tidemark
