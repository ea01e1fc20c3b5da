#pragma once

#include "core/jobs/admission.h"
#include "core/jobs/intake.h"
#include "core/jobs/sink.h"

namespace tidemark {

/// What a runner keeps from one shift to the next.
struct JobContext {
    const JobSpec& job;
    const RunOptions& options;
    const Filter& filter;
    const JobBounds& bounds;
    Ledger& ledger;
    Sink& sink;
    std::int64_t batches = 0;
    std::int64_t written = 0;
    /// The offsets that each partition may hold without someone else having moved it: the last that
    /// was committed, and one whose commit may have gone through.
    std::map<TopicPartition, std::set<Offset>> ours;
};

/// Batches over one set of partitions, from their stored offsets. After any error, a rebalance or a
/// change of partitions, the runner drops the shift with its batch and starts another.
class Shift {
public:
    enum class Progress { Working, Finished, Restart };

    static Result<std::unique_ptr<Shift>> start(JobContext& context,
                                                const std::vector<TopicPartition>& partitions);
    explicit Shift(JobContext& context) : m_context(context) {}

    /// Gathers for a moment, and commits if a batch is due.
    Result<Progress> advance();
    /// Commits the batch in hand.
    Result<> closeBatch();
    /// Fails if the stored offsets are no longer ours.
    Result<> checkIdle();
    void noteEnds(const WatermarkTable& watermarks);

private:
    struct Track {
        Offset committed = 0;
        Offset gathered = 0;
        std::optional<Offset> end;
        bool atEnd = false;
        bool finished = false;
    };

    Result<> open(const std::vector<TopicPartition>& partitions);
    Result<Offset> resumePoint(const TopicPartition& partition, Offset stored, const Watermarks& log,
                               const Sink::Published* published);
    Result<bool> gather(const SiftedChunk& chunk);
    Result<> setAside(const SiftedChunk::Kept& undecodable, Track& track);
    Result<std::vector<Change>> changesFor(bool all);
    Result<> deliver(std::span<Change> changes);
    bool batchFull() const;
    bool atLimit() const;

    JobContext& m_context;
    std::unique_ptr<Intake> m_intake;
    std::unique_ptr<kafka::Writer> m_deadLetterWriter;
    std::map<TopicPartition, Track> m_tracks;
    SiftedChunks m_chunks;                        ///< Taken in, and not yet in a batch.
    std::size_t m_nextRecord = 0, m_nextKept = 0; ///< In the first of them.
    BatchReport m_batch;
    std::vector<DeadLetter> m_deadLetters;
    std::int64_t m_deadLetterBytes = 0;
    Clock::time_point m_batchBegan, m_lastClosed = Clock::now();
    bool m_draining = true;
    bool m_mustRestart = false;
};

} // namespace tidemark
