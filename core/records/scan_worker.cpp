#include "core/records/scan_worker.h"

#include "core/kafka/reader.h"
#include "core/records/newest_first.h"

namespace tidemark {
namespace {

class ScanWorker {
public:
    explicit ScanWorker(ScanState& state)
        : m_state(state), m_following(!state.query.span.until), m_sieve(state.filter),
          m_lane(state.lanes.open())
    {
    }

    Result<> run(std::span<const Range> ranges, int threads)
    {
        using Pace = kafka::ReaderOptions::Pace;
        const auto& connection = m_state.connection;
        m_reader = TRY(kafka::Reader::open(
            connection.cluster->settings(),
            {m_following ? Pace::Follow : Pace::Bulk, m_state.query.span.uncommitted,
             m_state.lanes.needHeaders || m_state.filter.needsHeaders(), connection.wait.timeout, threads}));
        if (m_state.query.newestFirst)
            m_backwards.emplace(ranges);
        std::vector<Range> next =
            m_backwards ? m_backwards->nextWindows() : std::vector(ranges.begin(), ranges.end());
        const kafka::Receiver receiver{
            [this](const TopicPartition& partition, const Record& record) { return sift(partition, record); },
            [this](const Chunk& chunk) { return endChunk(chunk); }};
        while (!m_state.stop.stop_requested() && (m_following || !next.empty() || !m_reader->idle())) {
            if (!next.empty())
                TRY(m_reader->add(next));
            if (const auto polled = m_reader->poll(50ms, receiver); !polled && !m_stopping)
                return polled;
            TRY(m_lane->flush());
            report();
            const std::scoped_lock lock(m_state.mutex);
            next = m_backwards ? m_backwards->nextWindows() : std::exchange(m_state.newRanges, {});
        }
        return m_lane->finish();
    }

private:
    Result<> sift(const TopicPartition& partition, const Record& record)
    {
        ++m_done.records;
        m_done.bytes += record.size();
        const auto* match = m_full ? nullptr : m_sieve.sift(record);
        if (m_backwards)
            m_backwards->hold(partition, record, match);
        else if (match)
            return deliver(*match);
        return {};
    }

    Result<> endChunk(const Chunk& chunk)
    {
        m_done.covered += chunk.until - chunk.from;
        if (m_backwards) {
            for (const auto& kept : m_backwards->release(chunk))
                TRY(deliver(kept->match()));
        }
        if (!chunk.failure.empty())
            TRY(noteFailure(chunk));
        // One poll can bring hundreds of thousands of records.
        if (constexpr std::int64_t recordsPerReport = 2000; m_done.records >= recordsPerReport) {
            TRY(m_lane->flush());
            report();
        }
        m_stopping = m_state.stop.stop_requested();
        return m_stopping ? cancelled() : Result<>();
    }

    Result<> noteFailure(const Chunk& chunk)
    {
        const auto where = fmt::format("{}:{}", chunk.partition->topic, chunk.partition->partition);
        if (m_following && !chunk.outOfRange)
            return fail(Error::Kind::Failed, "Cannot read {}: {}", where, chunk.failure);
        const std::scoped_lock lock(m_state.mutex);
        m_state.notes.push_back(
            {fmt::format("{} was read only up to offset {}: {}.{}", where, chunk.until, chunk.failure,
                         m_following ? " Going on from the log's start." : ""),
             true});
        if (m_following)
            m_state.lapsed.push_back(*chunk.partition);
        return {};
    }

    Result<> deliver(const Match& match)
    {
        if (const auto limit = m_state.query.limit) {
            const auto place = ++m_state.claimed;
            if (m_full = place >= *limit; m_full)
                m_state.stop.request_stop();
            if (place > *limit)
                return {};
        }
        ++m_done.matches;
        return m_lane->add(match);
    }

    /// Adds the latest work to the total, and keeps to the bandwidth cap.
    void report()
    {
        std::unique_lock lock(m_state.mutex);
        auto& total = m_state.progress;
        const auto done = std::exchange(m_done, {});
        total.records += done.records;
        total.bytes += done.bytes;
        total.matches += done.matches;
        total.covered += done.covered;
        auto tally = m_sieve.takeTally();
        if (m_state.tally.undecodable == 0 && tally.undecodable > 0)
            m_state.notes.push_back({fmt::format("Cannot decode {}.", tally.firstFailure), true});
        m_state.tally.undecodable += tally.undecodable;
        m_state.tally.notJson += tally.notJson;
        const auto cap = m_state.query.bytesPerSecond;
        if (cap == 0 || done.bytes == 0)
            return;
        // Idle time earns no credit, or a burst after it would pass the cap.
        const auto due = m_state.nextRead = std::max(m_state.nextRead, Clock::now() - 100ms) +
                                            std::chrono::microseconds(done.bytes * 1'000'000 / cap);
        lock.unlock();
        if (m_following || !m_reader->idle() || m_backwards)
            Wait{.stop = m_state.stop.get_token()}.pause(std::chrono::ceil<Millis>(due - Clock::now()));
    }

    ScanState& m_state;
    bool m_following;
    bool m_full = false, m_stopping = false;
    Sieve m_sieve;
    std::unique_ptr<Lane> m_lane;
    std::unique_ptr<kafka::Reader> m_reader;
    std::optional<NewestFirst> m_backwards;
    ScanProgress m_done;
};

} // namespace

void runScanWorker(ScanState& state, std::span<const Range> ranges, int threads)
{
    const auto result = ScanWorker(state).run(ranges, threads);
    const std::scoped_lock lock(state.mutex);
    if (!result && !state.failure) {
        state.failure = result.error();
        state.stop.request_stop();
    }
    --state.workers;
    state.workerEnded.notify_all();
}

} // namespace tidemark
