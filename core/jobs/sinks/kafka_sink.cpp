#include "core/jobs/sink.h"
#include "core/text/words.h"

#include <QUuid>

#include <deque>

namespace tidemark {
namespace {

class KafkaSink final : public Sink {
public:
    KafkaSink(const JobSpec& job, Ledger& ledger)
        : m_topic(job.sink->target), m_deadLetterTopic(job.deadLetter), m_ledger(ledger)
    {
        // Alone, a runner fences its predecessors by sharing their ID. In a group, the generation does.
        if (ledger.store().spec().kind == StoreKind::Kafka && !ledger.dryRun())
            m_transactionalId =
                "tidemark-" + ledger.group() +
                (job.subscribe ? "-" + QUuid::createUuid().toString(QUuid::Id128).toStdString() : "");
    }

    bool exactlyOnce() const override { return !m_transactionalId.empty(); }
    std::string condition() const override
    {
        return exactlyOnce()
                   ? "records and offsets share a transaction; readers of the topic must use read_committed"
                   : "the offsets are not in Kafka, so " + Sink::condition();
    }

    Result<> open() override
    {
        m_writer.reset();
        m_writer = TRY(kafka::Writer::open(m_ledger.connection().cluster->settings(),
                                           m_ledger.connection().wait.timeout, m_transactionalId));
        return {};
    }

    void add(const Match& match) override
    {
        // Decoding only serves the filter: unless fields were selected, the bytes go on as they came.
        // A tombstone stays one, or a compacted topic would lose the delete.
        auto record = *match.raw;
        record.value = match.selected && record.value ? match.value : record.value;
        m_bytes += m_records.emplace_back(Match{&record, record.key, record.value}).memory();
    }
    bool full() const override { return m_bytes >= fullBatchBytes; }
    void clear() override
    {
        m_records.clear();
        m_deadLetters.clear();
        m_bytes = 0;
    }

    bool carry(std::vector<DeadLetter>& letters) override
    {
        if (exactlyOnce())
            m_deadLetters.swap(letters);
        return exactlyOnce();
    }

    Result<> commit(std::span<Change> changes) override
    {
        if (exactlyOnce())
            TRY(m_writer->begin());
        for (const auto& kept : m_records)
            TRY(m_writer->write(m_topic, std::nullopt, kept.record()));
        TRY(writeDeadLetters(*m_writer, m_deadLetterTopic, m_deadLetters));
        return exactlyOnce() ? m_writer->commit(changes, m_ledger.generation()) : m_ledger.commit(changes);
    }

private:
    std::string m_topic, m_deadLetterTopic, m_transactionalId;
    Ledger& m_ledger;
    std::unique_ptr<kafka::Writer> m_writer;
    std::deque<KeptMatch> m_records;
    std::vector<DeadLetter> m_deadLetters;
    std::size_t m_bytes = 0;
};

} // namespace

std::unique_ptr<Sink> kafkaSink(const JobSpec& job, Ledger& ledger)
{
    return std::make_unique<KafkaSink>(job, ledger);
}

} // namespace tidemark
