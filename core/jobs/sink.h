#pragma once

#include "core/jobs/job_spec.h"
#include "core/jobs/ledger.h"
#include "core/text/output.h"

namespace tidemark {

/// A record that could not be decoded, on its way to the dead-letter topic.
struct DeadLetter {
    std::unique_ptr<KeptMatch> record;
    std::string reason;
};

/// Where a job's records go. It gathers a batch, and delivers it only in commit().
class Sink {
public:
    /// What the sink holds of a partition: its latest batch.
    struct Published {
        Offset from = 0, until = 0;
    };

    static Result<std::unique_ptr<Sink>> create(const JobSpec& job, Ledger& ledger,
                                                const Output& standardOutput);
    virtual ~Sink() = default;

    virtual bool exactlyOnce() const { return false; }
    /// What the guarantee rests on, or why it is no better.
    virtual std::string condition() const
    {
        return "a crash between the sink and the commit repeats that batch";
    }
    /// Fences earlier runners, if it can. Called again after a failure.
    virtual Result<> open() { return {}; }
    /// Finishes what a crash left half done. Called before the partitions' offsets are read.
    virtual Result<std::map<TopicPartition, Published>> recover(std::span<const TopicPartition>)
    {
        return {};
    }

    virtual bool needsHeaders() const { return true; }
    virtual void add(const Match& match) = 0;
    virtual bool full() const = 0;
    /// Delivers the batch and then, or with it, commits `changes`. It may move a change's new offset to
    /// where an earlier delivery from the same offset ended. Errors are as the Ledger's.
    virtual Result<> commit(std::span<Change> changes) = 0;
    /// Forgets the batch, delivered or not.
    virtual void clear() = 0;

    /// True if these dead letters will go in the next commit's own transaction.
    virtual bool carry(std::vector<DeadLetter>&) { return false; }

protected:
    static constexpr std::size_t fullBatchBytes = 16 << 20;
};

Result<> writeDeadLetters(kafka::Writer& writer, const std::string& topic,
                          std::span<const DeadLetter> letters);

std::unique_ptr<Sink> outputSink(const RecordFormat& format, Output output, Ledger& ledger);
std::unique_ptr<Sink> commandSink(const std::string& command, Ledger& ledger);
std::unique_ptr<Sink> fileSink(const SinkSpec& spec, Ledger& ledger);
std::unique_ptr<Sink> kafkaSink(const JobSpec& job, Ledger& ledger);
Result<std::unique_ptr<Sink>> redisSink(const SinkSpec& spec, std::span<const TopicChoice> topics,
                                        Ledger& ledger);
Result<std::unique_ptr<Sink>> sqlSink(const SinkSpec& spec, Ledger& ledger);

} // namespace tidemark
