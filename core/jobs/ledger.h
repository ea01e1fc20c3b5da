#pragma once

#include "core/kafka/group_member.h"
#include "core/settings/connection.h"
#include "core/stores/offset_store.h"

namespace tidemark {

/// A running job's offsets. Error::Kind::Moved means that someone else has moved them, and nothing was
/// committed; Unreachable that the outcome is unknown until they are read again. For one thread.
class Ledger {
public:
    /// With `dryRun`, commits are remembered here and never written.
    Ledger(Connection connection, const StoreSpec& store, std::string group, bool dryRun);

    const Connection& connection() const { return m_connection; }
    OffsetStore& store() const { return *m_store; }
    const std::string& group() const { return m_group; }
    bool dryRun() const { return m_dryRun; }
    OffsetKey keyOf(const TopicPartition& partition) const
    {
        return {m_group, partition.topic, partition.partition};
    }

    /// Commits to Kafka then go through this member, and are fenced by its generation.
    void actAs(kafka::GroupMember* member) { m_member = member; }
    kafka::Generation generation() const { return m_member ? m_member->generation() : nullptr; }

    /// Waits for any open transaction that holds them.
    Result<std::vector<Stored>> fetch(std::span<const TopicPartition> partitions);
    Result<> commit(std::span<const Change> changes);

private:
    ClusterView& view();

    Connection m_connection;
    std::unique_ptr<OffsetStore> m_store;
    std::string m_group;
    bool m_dryRun;
    kafka::GroupMember* m_member = nullptr;
    std::map<OffsetKey, Offset> m_unwritten;
    std::unique_ptr<ClusterView> m_view;
    Clock::time_point m_viewMade;
};

/// A store's results as one of the ledger's.
Result<> commitResult(std::span<const WriteResult> results);

} // namespace tidemark
