#include "core/lag/lag.h"

#include "core/text/words.h"

namespace tidemark {

std::string_view nameOf(State state)
{
    switch (state) {
    case State::Ok: return "ok";
    case State::NoCommit: return "no-commit";
    case State::NoTopic: return "no-topic";
    case State::NoLeader: return "no-leader";
    case State::Unreadable: return "unreadable";
    case State::BeyondEnd: return "beyond-end";
    case State::BeforeStart: return "before-start";
    }
    return {};
}

static void judge(PartitionRow& row, const std::vector<Watermarks>* topic)
{
    const auto* marks =
        topic && row.partition && *row.partition < std::ssize(*topic) ? &(*topic)[*row.partition] : nullptr;
    if (marks) {
        row.start = marks->start;
        row.end = marks->end;
    }
    if (!row.stored.error.empty()) {
        row.state = State::Unreadable;
    } else if (!marks) {
        row.state = State::NoTopic;
        row.logError = topic ? fmt::format("the topic has only {}", counted(std::ssize(*topic), "partition"))
                             : "the cluster has no such topic, or this user may not see it";
    } else if (!row.end) {
        row.state = State::NoLeader;
        row.logError = marks->error;
    } else if (!row.stored.offset) {
        row.state = State::NoCommit;
    } else {
        row.state = row.stored.offset < row.start ? State::BeforeStart
                    : row.stored.offset > row.end ? State::BeyondEnd
                                                  : State::Ok;
    }
}

static void addUncommitted(std::vector<PartitionRow>& rows, PartitionId partitions)
{
    // A row with no partition stands for all of them: what they hold is unknown, not absent.
    if (!rows.empty() && !rows.front().partition)
        return;
    const auto stored = std::ssize(rows);
    std::ptrdiff_t next = 0;
    for (PartitionId partition = 0; partition < partitions; ++partition) {
        if (next < stored && rows[next].partition == partition)
            ++next;
        else
            rows.push_back({partition});
    }
    std::ranges::inplace_merge(rows, rows.begin() + stored, {}, &PartitionRow::partition);
}

static void assignOwners(GroupRows& group)
{
    const auto& members = group.membership->members;
    for (std::size_t member = 0; member < members.size(); ++member) {
        for (const auto& [name, partition] : members[member].assigned) {
            if (auto* row = const_cast<PartitionRow*>(findRow(group, name, partition)))
                row->owner = member;
        }
    }
}

void joinWatermarks(Reading& reading, const WatermarkTable& watermarks,
                    std::optional<PartitionId> onlyPartition)
{
    for (auto& group : reading.groups) {
        for (auto& topic : group.topics) {
            const auto found = watermarks.find(topic.name);
            const auto* marks = found == watermarks.end() ? nullptr : &found->second;
            if (marks && !onlyPartition)
                addUncommitted(topic.partitions, static_cast<PartitionId>(marks->size()));
            for (auto& row : topic.partitions)
                judge(row, marks);
        }
        if (group.membership)
            assignOwners(group);
    }
}

void LagTotal::add(const PartitionRow& row)
{
    const auto rowLag = lagOf(row);
    add({rowLag.value_or(0), lostOf(row).value_or(0), rowLag ? 1 : 0, 1, row.state});
}

void LagTotal::add(const LagTotal& other)
{
    sum += other.sum;
    lost += other.lost;
    known += other.known;
    rows += other.rows;
    worst = std::max(worst, other.worst);
}

LagTotal totalOf(const TopicRows& topic)
{
    LagTotal total;
    for (const auto& row : topic.partitions)
        total.add(row);
    return total;
}

LagTotal totalOf(const GroupRows& group)
{
    LagTotal total;
    for (const auto& topic : group.topics)
        total.add(totalOf(topic));
    return total;
}

std::string explain(const PartitionRow& row)
{
    switch (row.state) {
    case State::Ok:
        return lagOf(row) == 0 ? "Caught up with the end of the log."
                               : fmt::format("{} behind the end of the log.", counted(*lagOf(row), "offset"));
    case State::NoCommit: return "Nothing is stored for this partition, so its lag is unknown.";
    case State::BeforeStart:
        return fmt::format("Retention removed {} before they were read. {} more are still in the log.",
                           counted(*lostOf(row), "offset"), grouped(*lagOf(row)));
    case State::BeyondEnd:
        if (!row.logError.empty())
            return "The offset was stored before the topic was re-created, so the new topic's first records "
                   "would be skipped.";
        return fmt::format("The offset is {} past the end of the log. The topic may have been re-created.",
                           grouped(*row.stored.offset - *row.end));
    case State::NoTopic:
    case State::NoLeader:
    case State::Unreadable: return fmt::format("The lag is unknown: {}.", row.error());
    }
    return {};
}

std::string explain(const LagTotal& total)
{
    if (total.known == 0)
        return total.rows == 0 ? "No offsets are stored" : "The lag is unknown";
    if (total.complete())
        return fmt::format("Lag {} over {}", grouped(total.sum), counted(total.rows, "partition"));
    return fmt::format("Lag {}, covering only {} of {}", grouped(total.sum), grouped(total.known),
                       counted(total.rows, "partition"));
}

} // namespace tidemark
