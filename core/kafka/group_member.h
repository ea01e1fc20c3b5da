#pragma once

#include "core/kafka/log_offsets.h"
#include "core/kafka/writer.h"

namespace tidemark::kafka {

/// How Tidemark's runners know each other among a group's members.
constexpr std::string_view runnerClientId = "tidemark-run";

/// A place in a consumer group. It learns which partitions are ours, and fetches nothing itself.
/// For one thread, which must poll it between batches.
class GroupMember {
public:
    static Result<std::unique_ptr<GroupMember>> join(const KafkaSettings& settings, const std::string& group,
                                                     const TopicNames& topics);
    /// Leaves the group.
    virtual ~GroupMember() = default;

    /// True if the assignment changed. Work on the old one must then be dropped, not committed.
    virtual Result<bool> poll() = 0;
    /// Nothing during a rebalance.
    virtual const std::optional<std::vector<TopicPartition>>& assignment() const = 0;
    /// As of the latest assignment.
    virtual const Generation& generation() const = 0;
    /// Error::Kind::Moved means that the group has rebalanced, and nothing was committed.
    virtual Result<> commit(std::span<const Change> offsets) = 0;
};

} // namespace tidemark::kafka
