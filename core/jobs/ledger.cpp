#include "core/jobs/ledger.h"

#include "core/text/words.h"

namespace tidemark {

static StoreSpec withSettledReads(StoreSpec store)
{
    store.settledOnly = true;
    return store;
}

Ledger::Ledger(Connection connection, const StoreSpec& store, std::string group, bool dryRun)
    : m_connection(std::move(connection)), m_store(openStore(withSettledReads(store))),
      m_group(std::move(group)), m_dryRun(dryRun)
{
    m_store->dedicate();
}

/// Batches may come many times a second, and need not ask for the cluster's metadata each time.
ClusterView& Ledger::view()
{
    if (!m_view || since(m_viewMade) > 1s) {
        m_view = std::make_unique<ClusterView>(*m_connection.cluster, m_connection.wait);
        m_viewMade = Clock::now();
    }
    return *m_view;
}

Result<std::vector<Stored>> Ledger::fetch(std::span<const TopicPartition> partitions)
{
    std::vector<OffsetKey> keys;
    for (const auto& partition : partitions)
        keys.push_back(keyOf(partition));
    const auto known = [&](const OffsetKey& key) { return m_unwritten.contains(key); };
    auto stored = std::ranges::all_of(keys, known) ? std::vector<Stored>(keys.size())
                                                   : TRY(m_store->fetch(keys, view()));
    for (std::size_t index = 0; index < keys.size(); ++index) {
        if (known(keys[index]))
            stored[index] = {m_unwritten.at(keys[index])};
        else if (!stored[index].error.empty())
            return fail(Error::Kind::Refused, "{} is unreadable: {}", describe(keys[index]),
                        stored[index].error);
        else if (m_dryRun && stored[index].offset) // the real job may go on moving it
            m_unwritten[keys[index]] = *stored[index].offset;
    }
    return stored;
}

Result<> Ledger::commit(std::span<const Change> changes)
{
    if (m_dryRun) {
        for (const auto& change : changes)
            m_unwritten[change.key] = *change.offset;
        return {};
    }
    if (changes.empty())
        return {};
    if (m_member && m_store->spec().kind == StoreKind::Kafka)
        return m_member->commit(changes);
    return commitResult(m_store->write(changes, view()));
}

Result<> commitResult(std::span<const WriteResult> results)
{
    // A refusal may be a connection that could not be made, so only a conflict is final.
    for (const auto& [outcome, kind] : {std::pair(Outcome::Conflict, Error::Kind::Moved),
                                        {Outcome::Unknown, Error::Kind::Unreachable},
                                        {Outcome::Refused, Error::Kind::Unreachable}}) {
        if (const auto found = std::ranges::find(results, outcome, &WriteResult::outcome);
            found != results.end())
            return fail(found->lasting ? Error::Kind::Refused : kind, "Cannot commit: {}", found->reason);
    }
    return {};
}

} // namespace tidemark
