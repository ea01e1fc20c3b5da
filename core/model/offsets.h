#pragma once

#include "core/model/cluster_facts.h"
#include "core/model/error.h"
#include "core/model/health.h"
#include "core/model/wait.h"

#include <set>

namespace tidemark {

/// Which groups and topics to read. An empty set means all.
struct Selector {
    std::set<std::string, std::less<>> groups;
    std::set<std::string, std::less<>> topics;

    bool wantsGroup(std::string_view name) const { return groups.empty() || groups.contains(name); }
    bool wantsTopic(std::string_view name) const { return topics.empty() || topics.contains(name); }
};

/// Names one stored offset. The group is empty in a layout that has none.
struct OffsetKey {
    std::string group;
    std::string topic;
    PartitionId partition = 0;

    auto operator<=>(const OffsetKey&) const = default;
};

/// What a store holds for one partition.
struct Stored {
    std::optional<Offset> offset; ///< The next offset to read.
    std::string bytes;            ///< The cell's value or list item, the SQL row, or Kafka's commit metadata.
    std::int32_t version = -1;    ///< A ZooKeeper node's version, or Kafka's leader epoch.
    std::string error;            ///< Why something that is there is not an offset.

    bool replaceable = false; ///< Despite the error, `bytes` is all that is there.

    bool absent() const { return !offset && error.empty(); }
    bool operator==(const Stored&) const = default;
};

/// Whether two reads found the same thing, whatever its version or metadata.
bool sameValue(const Stored& left, const Stored& right);

struct Member {
    std::string id;
    std::string clientId;
    std::string host;
    std::vector<TopicPartition> assigned;
};

/// What Kafka's coordinator knows of a group. Other stores have no members to show.
struct Membership {
    std::string state;
    std::string protocol; ///< "classic" or "consumer"; empty when the broker does not say.
    std::optional<BrokerId> coordinator;
    std::vector<Member> members;
    std::string error; ///< Why the members are unknown.

    /// Anything but a group known to be empty counts as running.
    bool active() const { return !members.empty() || !error.empty() || state != "Empty"; }
};

/// Ordered from fine to worst, so that a group takes the maximum of its partitions.
enum class State : std::uint8_t { Ok, NoCommit, NoTopic, NoLeader, Unreadable, BeyondEnd, BeforeStart };

struct PartitionRow {
    std::optional<PartitionId> partition; ///< Unknown when a whole group or hash is unreadable.
    Stored stored;
    std::optional<Offset> start;
    std::optional<Offset> end;
    State state = State::Unreadable;
    std::optional<std::uint16_t> owner; ///< Index into the group's members.
    std::string logError;               ///< Why the watermarks are unknown.

    const std::string& error() const { return stored.error.empty() ? logError : stored.error; }
};

struct TopicRows {
    std::string name; ///< Empty when a whole group is unreadable.
    std::vector<PartitionRow> partitions;
    std::vector<Health> health; ///< One for each partition, once a Monitor has seen them.
    Sparkline sparkline;
    std::vector<Sparkline> partitionSparklines; ///< Empty in a large store.
};

struct GroupRows {
    std::string name;
    std::optional<Membership> membership;
    std::vector<TopicRows> topics;
    Timestamp quietSince; ///< When its offsets were first seen as they are now.
    bool moved = false;   ///< They have been seen to be different.
    bool stale = false;   ///< Kept from an earlier read, because this one failed.
};

/// One store's offsets, sorted by group, topic and partition. A store fills in what is stored, and
/// joinWatermarks() the rest.
struct Reading {
    std::vector<GroupRows> groups;
    std::vector<Error> problems;    ///< Why groups or rows may be missing.
    std::vector<std::string> notes; ///< Worth knowing, but nothing is missing.
};

/// "billing on orders:2"
std::string describe(const OffsetKey& key);
const GroupRows* findGroup(const Reading& reading, std::string_view name);
const PartitionRow* findRow(const GroupRows& group, std::string_view topic, PartitionId partition);
const PartitionRow* findRow(const Reading& reading, const OffsetKey& key);

} // namespace tidemark
