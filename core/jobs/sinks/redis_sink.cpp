#include "core/expr/expression.h"
#include "core/jobs/sink.h"
#include "core/stores/redis/redis_store.h"

namespace tidemark {
namespace {

class RedisSink final : public Sink {
public:
    RedisSink(const SinkSpec& spec, const Expressions& by, Ledger& ledger, RedisStore* shared)
        : m_ledger(ledger), m_own(spec.server), m_shared(shared), m_by(Evaluator::create(by)),
          m_staged{spec.target, spec.kind == SinkSpec::Kind::RedisCounter}
    {
    }

    bool exactlyOnce() const override { return m_shared != nullptr; }
    std::string condition() const override
    {
        return m_shared ? "one script writes records and offsets; Redis must not evict either"
                        : "the offsets are not in this Redis database and slot, so " + Sink::condition();
    }

    void add(const Match& match) override
    {
        const auto record = match.decoded();
        if (m_staged.counts) {
            m_by->load(record, match.keyIsJson);
            ++m_counts[m_by->fields().front().value_or("null")];
            return;
        }
        auto& entry = m_staged.entries.emplace_back();
        entry = {"topic",  std::string(record.topic),    "partition", fmt::to_string(record.partition),
                 "offset", fmt::to_string(record.offset)};
        const auto field = [&](const char* name, Bytes value) {
            if (value)
                entry.insert(entry.end(), {name, std::string(*value)});
        };
        if (record.timestamp)
            field("timestamp", fmt::to_string(millisOf(*record.timestamp)));
        field("key", record.key);
        field("value", record.value);
        if (std::string headers; !record.headers.empty()) {
            appendJsonHeaders(headers, record.headers);
            field("headers", headers);
        }
        m_bytes += record.size();
    }

    /// Redis serves nobody else while the script runs.
    bool full() const override
    {
        return m_staged.entries.size() + m_counts.size() >= 5000 || m_bytes >= fullBatchBytes;
    }
    void clear() override
    {
        m_staged.entries.clear();
        m_counts.clear();
        m_bytes = 0;
    }

    Result<> commit(std::span<Change> changes) override
    {
        for (const auto& [field, count] : m_counts)
            m_staged.entries.push_back({field, fmt::to_string(count)});
        const auto& wait = m_ledger.connection().wait;
        if (m_shared)
            return commitResult(m_shared->writeWith(m_staged, changes, wait));
        if (!m_staged.entries.empty())
            TRY(commitResult(m_own.writeWith(m_staged, {}, wait)));
        return m_ledger.commit(changes);
    }

private:
    Ledger& m_ledger;
    RedisStore m_own;
    RedisStore* m_shared;
    std::unique_ptr<Evaluator> m_by;
    RedisStaged m_staged;
    std::unordered_map<std::string, std::int64_t> m_counts;
    std::size_t m_bytes = 0;
};

} // namespace

Result<std::unique_ptr<Sink>> redisSink(const SinkSpec& spec, std::span<const TopicChoice> topics,
                                        Ledger& ledger)
{
    const auto& store = ledger.store().spec();
    const bool together = store.place() == spec.server.place() && !ledger.dryRun();
    auto* shared = together ? static_cast<RedisStore*>(&ledger.store()) : nullptr;
    // Several partitions, since a key's hash tag may hold the partition.
    std::vector<OffsetKey> keys;
    for (const auto& choice : topics) {
        for (const PartitionId partition : {0, 1, 2})
            keys.push_back(ledger.keyOf({choice.topic, partition}));
    }
    if (shared && !TRY(shared->sharesSlot(spec.target, keys, ledger.connection().wait)))
        shared = nullptr;
    return std::make_unique<RedisSink>(spec, TRY(Expressions::compile("", "by = " + spec.by)), ledger,
                                       shared);
}

} // namespace tidemark
