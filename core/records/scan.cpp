#include "core/records/scan.h"

#include "core/kafka/partitioners.h"
#include "core/records/scan_worker.h"
#include "core/records/shares.h"
#include "core/text/words.h"

#include <cmath>

namespace tidemark {
namespace {

constexpr Millis partitionCheckInterval = 3s;

class Scan {
public:
    Scan(ScanState& state, const ReadPlan& plan, const ScanListener& listener)
        : m_state(state), m_plan(plan), m_listener(listener)
    {
        for (const auto& range : plan.ranges)
            m_followed.insert(range.partition);
    }

    Result<ScanResult> run()
    {
        const std::stop_callback forward(m_state.connection.wait.stop, [&] { m_state.stop.request_stop(); });
        m_state.progress.total = m_plan.offsets();
        m_state.notes = m_plan.notes;
        if (m_state.query.newestFirst && m_state.query.limit && m_plan.ranges.size() > 1)
            m_state.notes.push_back({"Newest first holds within each partition, so the limit may leave out "
                                     "newer matches in others."});
        auto rest = m_plan.ranges;
        if (m_state.query.limit != 0) {
            readAll(TRY(takeLikelyRanges(rest)), false);
            readAll(std::move(rest), !m_state.query.span.until);
        }
        if (const auto count = m_state.tally.undecodable; count > 1)
            m_state.notes.push_back(
                {fmt::format("{} could not be decoded.", counted(count, "record")), true});
        if (const auto count = m_state.tally.notJson; count > 0)
            m_state.notes.push_back(
                {fmt::format("Met {} whose value is not JSON, or nests over 1,024 deep, and so has no paths.",
                             counted(count, "record"))});
        publish();
        if (m_state.failure)
            return std::unexpected(*m_state.failure);
        m_result.stopped = m_state.connection.wait.stopped();
        return m_result;
    }

private:
    /// Where the common partitioners would put the key.
    Result<std::vector<Range>> takeLikelyRanges(std::vector<Range>& ranges) const
    {
        const auto& key = m_state.query.search.key;
        if (!key || !m_state.query.span.until)
            return {};
        const auto facts = TRY(m_state.connection.view().facts());
        const auto likely = std::ranges::stable_partition(ranges, [&](const Range& range) {
            const auto* topic = facts->topic(range.partition.topic);
            return !topic ||
                   !kafka::likelyPartitions(*key, static_cast<PartitionId>(topic->partitions.size()))
                        .contains(range.partition.partition);
        });
        std::vector taken(likely.begin(), likely.end());
        ranges.erase(likely.begin(), likely.end());
        return taken;
    }

    void readAll(std::vector<Range> ranges, bool following)
    {
        if (m_state.stop.stop_requested())
            return;
        const auto shares = shareOut(std::move(ranges), following, m_plan.far);
        m_state.workers = static_cast<int>(shares.size());
        std::vector<std::jthread> threads;
        threads.reserve(shares.size() + 1);
        for (const auto& share : shares)
            threads.emplace_back([&] { runScanWorker(m_state, share, static_cast<int>(shares.size())); });
        if (following)
            threads.emplace_back([&] { watchPartitions(); });
        while (true) {
            std::unique_lock lock(m_state.mutex);
            if (m_state.workerEnded.wait_for(lock, 100ms, [&] { return m_state.workers == 0; }))
                return;
            lock.unlock();
            publish();
        }
    }

    void publish()
    {
        std::unique_lock lock(m_state.mutex);
        const auto notes = std::exchange(m_state.notes, {});
        m_result.progress = m_state.progress;
        lock.unlock();
        m_result.progress.elapsed = since(m_state.began);
        constexpr int mostNotes = 30;
        for (const auto& note : notes) {
            if (note.gap && !m_result.gap)
                m_result.gap = note.text;
            if (++m_notes <= mostNotes || !m_state.query.span.until)
                m_listener.onNote(m_notes == mostNotes && m_state.query.span.until
                                      ? Note{"More notes like these are left out.", true}
                                      : note);
        }
        m_listener.onProgress(m_result.progress);
    }

    /// While following: picks up new partitions, those that were unreachable, and those that lapsed.
    void watchPartitions()
    {
        const auto connection = m_state.connection.until(m_state.stop.get_token());
        std::string trouble;
        while (connection.wait.pause(partitionCheckInterval)) {
            const auto found = findUnread(connection);
            const auto now = found ? "" : found.error().message;
            const std::scoped_lock lock(m_state.mutex);
            if (std::exchange(trouble, now).empty() != now.empty() && !connection.wait.stopped())
                m_state.notes.push_back(
                    {now.empty() ? "The cluster answers again." : now + ". Still trying."});
            for (const auto& range : found.value_or(std::vector<Range>())) {
                m_followed.insert(range.partition);
                m_state.newRanges.push_back(range);
            }
        }
    }

    Result<std::vector<Range>> findUnread(const Connection& connection)
    {
        {
            const std::scoped_lock lock(m_state.mutex);
            for (const auto& partition : std::exchange(m_state.lapsed, {}))
                m_followed.erase(partition);
        }
        const auto facts = TRY(connection.view().facts());
        Span fresh = m_state.query.span, late = fresh;
        fresh.from = {Position::Kind::Earliest};
        fresh.topics = late.topics = {};
        for (const auto& choice : m_state.query.span.topics) {
            TopicChoice added{choice.topic}, returned{choice.topic};
            for (const auto partition : TRY(choice.resolve(*facts))) {
                if (const TopicPartition name{choice.topic, partition}; !m_followed.contains(name))
                    (std::ranges::count(m_plan.unreachable, name) > 0 ? returned : added)
                        .partitions.insert(partition);
            }
            if (!added.partitions.empty())
                fresh.topics.push_back(added);
            if (!returned.partitions.empty())
                late.topics.push_back(returned);
        }
        std::vector<Range> ranges;
        for (const auto* span : {&fresh, &late}) {
            if (!span->topics.empty())
                std::ranges::move(TRY(planRead(*span, connection)).ranges, std::back_inserter(ranges));
        }
        return ranges;
    }

    ScanState& m_state;
    const ReadPlan& m_plan;
    const ScanListener& m_listener;
    std::set<TopicPartition> m_followed;
    ScanResult m_result;
    int m_notes = 0;
};

} // namespace

std::string ScanProgress::text() const
{
    const auto rate = static_cast<std::int64_t>(static_cast<double>(bytes) / (std::max(elapsed, 1ms) / 1.0s));
    auto text =
        fmt::format("{} at {}/s, {}", counted(records, "record"), byteSize(rate), counted(matches, "match"));
    if (covered == 0 || covered >= total)
        return text;
    const double share = static_cast<double>(covered) / static_cast<double>(total);
    return fmt::format("{:.0f}%, {}, {} left", std::floor(share * 100), text,
                       spoken(std::chrono::ceil<std::chrono::seconds>(elapsed * (1 / share - 1))));
}

Result<ScanResult> scan(const Query& query, const Filter& filter, const ReadPlan& plan,
                        const Connection& connection, const Lanes& lanes, const ScanListener& listener)
{
    if (query.newestFirst && !query.span.until)
        return fail(Error::Kind::Usage, "Newest first needs a range with an end, such as --until end");
    ScanState state{query, filter, connection, lanes};
    return Scan(state, plan, listener).run();
}

Result<ScanResult> scanToFile(const Query& query, const Filter& filter, const ReadPlan& plan,
                              const Connection& connection, const std::string& path,
                              const RecordFormat& format, const ScanListener& listener)
{
    ScanResult result;
    TRY(saveFile(path, [&](const Output& output) -> Result<> {
        TRY(output(format.header()));
        result = TRY(scan(query, filter, plan, connection, lanesTo(format, output), listener));
        return result.stopped ? cancelled() : Result<>();
    }));
    return result;
}

} // namespace tidemark
