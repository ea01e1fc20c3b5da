// How a shift gathers a batch, hands it to the sink, and commits it.

#include "core/jobs/shift.h"
#include "core/text/words.h"

#include <ranges>

namespace tidemark {

bool Shift::atLimit() const
{
    return m_context.job.limit && m_context.written + m_batch.written >= *m_context.job.limit;
}

bool Shift::batchFull() const
{
    constexpr std::int64_t mostDeadLetterBytes = 16 << 20;
    return m_batch.records >= m_context.job.batchSize || m_context.sink.full() ||
           m_deadLetterBytes >= mostDeadLetterBytes || atLimit();
}

Result<> Shift::setAside(const SiftedChunk::Kept& undecodable, Track& track)
{
    const auto& failure = *undecodable.failure;
    const auto& record = undecodable.match.record();
    if (failure.kind != Error::Kind::Failed) // the registry's fault, and not the record's
        return std::unexpected(failure);
    if (m_context.job.deadLetter.empty()) {
        track.gathered = record.offset;
        TRY(closeBatch());
        return fail(Error::Kind::Refused,
                    "Cannot decode {}:{} at offset {}: {}. All before it is committed. Skip it with reset "
                    "--skip-through, or give the job a --dead-letter topic",
                    record.topic, record.partition, record.offset, failure.message);
    }
    m_deadLetterBytes += record.size();
    m_deadLetters.push_back({std::make_unique<KeptMatch>(undecodable.match.match()), failure.message});
    ++m_batch.deadLetters;
    return {};
}

/// False if the batch filled before the chunk was used up.
Result<bool> Shift::gather(const SiftedChunk& sifted)
{
    auto& track = m_tracks.at(sifted.partition);
    while (m_nextRecord < sifted.offsets.size()) {
        if (batchFull())
            return false;
        if (m_batch.records == 0)
            m_batchBegan = Clock::now();
        const auto nextKept =
            m_nextKept < sifted.kept.size() ? sifted.kept[m_nextKept].index : sifted.offsets.size();
        if (nextKept > m_nextRecord) {
            const auto passed =
                std::min<std::size_t>(nextKept - m_nextRecord, m_context.job.batchSize - m_batch.records);
            m_nextRecord += passed;
            m_batch.records += static_cast<std::int64_t>(passed);
        } else {
            const auto& kept = sifted.kept[m_nextKept++];
            m_batch.written += kept.failure ? 0 : 1;
            if (kept.failure)
                TRY(setAside(kept, track));
            else
                m_context.sink.add(kept.match.match());
            ++m_nextRecord;
            ++m_batch.records;
        }
        track.gathered = sifted.offsets[m_nextRecord - 1] + 1;
    }
    m_nextRecord = m_nextKept = 0;
    const auto& chunk = sifted.ending;
    track.gathered = chunk.until;
    track.atEnd = chunk.atEnd || chunk.finished;
    track.finished = chunk.finished && chunk.failure.empty();
    m_mustRestart |= chunk.outOfRange; // the next shift reports the loss
    if (!chunk.failure.empty() && !chunk.outOfRange)
        return fail(Error::Kind::Unreachable, "Cannot read {}:{}: {}", sifted.partition.topic,
                    sifted.partition.partition, chunk.failure);
    return true;
}

Result<Shift::Progress> Shift::advance()
{
    const auto all = [&](bool Track::* flag) {
        return std::ranges::all_of(m_tracks | std::views::values, flag);
    };
    const auto finished = [&] { return atLimit() || (m_context.job.until && all(&Track::finished)); };
    if (m_chunks.empty() && !finished())
        m_chunks = TRY(m_intake->take(20ms));
    while (!m_chunks.empty() && TRY(gather(*m_chunks.front())))
        m_chunks.pop_front();

    // A backlog is drained at once; only a job that has caught up waits for its interval.
    const bool full = batchFull(), caughtUp = all(&Track::atEnd);
    if (full || finished() || m_mustRestart || (m_draining && caughtUp) ||
        since(m_lastClosed) >= m_context.job.batchInterval) {
        TRY(closeBatch());
        m_draining = full || (m_draining && !caughtUp);
    }
    return m_mustRestart ? Progress::Restart : finished() ? Progress::Finished : Progress::Working;
}

/// Reading the offsets first keeps a stale runner from feeding the sink, short of a race.
Result<std::vector<Change>> Shift::changesFor(bool all)
{
    std::vector<TopicPartition> partitions;
    for (const auto& [partition, track] : m_tracks) {
        if (all || track.gathered != track.committed)
            partitions.push_back(partition);
    }
    std::vector<Change> changes;
    for (const auto& stored : TRY(m_context.ledger.fetch(partitions))) {
        const auto& partition = partitions[changes.size()];
        const auto& track = m_tracks.at(partition);
        const auto key = m_context.ledger.keyOf(partition);
        if (!stored.offset)
            return fail(Error::Kind::Refused, "The offset of {} has vanished", describe(key));
        if (stored.offset != track.committed)
            return fail(Error::Kind::Moved, "{} is now at {}, not {}", describe(key), *stored.offset,
                        track.committed);
        changes.push_back({key, stored, track.gathered});
    }
    return changes;
}

Result<> Shift::checkIdle()
{
    TRY(changesFor(true));
    return {};
}

void Shift::noteEnds(const WatermarkTable& watermarks)
{
    for (auto& [partition, track] : m_tracks) {
        const auto* log = findMarks(watermarks, partition.topic, partition.partition);
        track.end = log ? log->end : std::nullopt;
    }
}

Result<> Shift::deliver(std::span<Change> changes)
{
    const auto& connection = m_context.ledger.connection();
    if (!m_deadLetters.empty() && !m_context.sink.carry(m_deadLetters)) {
        if (!m_deadLetterWriter)
            m_deadLetterWriter =
                TRY(kafka::Writer::open(connection.cluster->settings(), connection.wait.timeout));
        TRY(writeDeadLetters(*m_deadLetterWriter, m_context.job.deadLetter, m_deadLetters));
    }
    auto committed = m_context.sink.commit(changes);
    for (const auto& change : changes)
        m_context.ours[{change.key.topic, change.key.partition}].insert(*change.offset);
    m_context.sink.clear();
    m_deadLetters.clear();
    m_deadLetterBytes = 0;
    return committed;
}

Result<> Shift::closeBatch()
{
    m_lastClosed = Clock::now();
    auto changes = TRY(changesFor(false));
    if (changes.empty())
        return {};
    TRY(deliver(changes));

    auto report = std::exchange(m_batch, {});
    for (const auto& change : changes) {
        const TopicPartition partition{change.key.topic, change.key.partition};
        auto& track = m_tracks.at(partition);
        report.ranges.push_back({partition, track.committed, change.offset});
        m_mustRestart |= change.offset != track.gathered; // the sink had this batch already, with another end
        track.committed = track.gathered = *change.offset;
        m_context.ours[partition] = {track.committed};
    }
    report.lag = 0;
    for (const auto& track : m_tracks | std::views::values)
        report.lag = report.lag && track.end
                         ? std::optional(*report.lag + std::max<Offset>(0, *track.end - track.committed))
                         : std::nullopt;
    report.number = ++m_context.batches;
    report.took = report.records > 0 ? since(m_batchBegan) : 0ms;
    report.at = wallClock();
    m_context.written += report.written;
    m_context.options.gate->batchDone();
    m_context.options.onBatch(report);
    return {};
}

} // namespace tidemark
