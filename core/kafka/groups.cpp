#include "core/kafka/groups.h"

#include "core/kafka/group_listing.h"
#include "core/text/words.h"

#include <cstring>
#include <ranges>

namespace tidemark::kafka {
namespace {

struct GroupRead {
    GroupRows rows;
    std::optional<Error> failure;
    bool hasCommits = false; ///< On any topic, selected or not.
};

void readCommit(const rd_kafka_topic_partition_t& entry, Stored& stored)
{
    if (entry.err) {
        stored.error = errorOf(entry.err).message;
        return;
    }
    stored.version = rd_kafka_topic_partition_get_leader_epoch(&entry);
    stored.replaceable = true;
    if (entry.metadata_size > 0)
        stored.bytes.assign(static_cast<const char*>(entry.metadata), entry.metadata_size);
    if (entry.offset >= 0)
        stored.offset = entry.offset;
    else
        stored.error = fmt::format("the committed value {} is not an offset", entry.offset);
}

std::vector<TopicRows> topicsIn(const rd_kafka_topic_partition_list_t* list, const Selector& selector)
{
    using Entry = const rd_kafka_topic_partition_t*;
    std::map<std::string_view, std::vector<Entry>> byTopic;
    auto current = byTopic.end();
    for (const auto& entry : entriesOf(list)) {
        if (!entry.err && entry.offset == RD_KAFKA_OFFSET_INVALID)
            continue;
        if (current == byTopic.end() || std::strcmp(current->second.back()->topic, entry.topic) != 0)
            current = byTopic.try_emplace(entry.topic).first;
        current->second.push_back(&entry);
    }
    std::vector<TopicRows> topics;
    for (auto& [name, entries] : byTopic) {
        if (!selector.wantsTopic(name))
            continue;
        std::ranges::sort(entries, {}, &rd_kafka_topic_partition_t::partition);
        auto& rows = topics.emplace_back(TopicRows{std::string(name)}).partitions;
        rows.resize(entries.size());
        for (auto row = rows.begin(); const auto* entry : entries) {
            row->partition = entry->partition;
            readCommit(*entry, row++->stored);
        }
    }
    return topics;
}

void fetchCommits(AdminBatch& batch, GroupRead& group, const Selector& selector, bool settledOnly)
{
    const auto send = [&](rd_kafka_t* handle, auto* options, auto* queue) {
        auto* request = rd_kafka_ListConsumerGroupOffsets_new(group.rows.name.c_str(), nullptr);
        rd_kafka_AdminOptions_set_require_stable_offsets(options, settledOnly ? 1 : 0);
        rd_kafka_ListConsumerGroupOffsets(handle, &request, 1, options, queue);
        rd_kafka_ListConsumerGroupOffsets_destroy(request);
    };
    batch.submit(group.rows.membership->coordinator, send, [&](const Result<rd_kafka_event_t*>& event) {
        if (!event) {
            group.failure = event.error();
            return;
        }
        for (const auto* result : arrayOf(rd_kafka_ListConsumerGroupOffsets_result_groups,
                                          rd_kafka_event_ListConsumerGroupOffsets_result(*event))) {
            if (const auto* error = rd_kafka_group_result_error(result))
                group.failure = errorOf(rd_kafka_error_code(error));
            const auto* commits = rd_kafka_group_result_partitions(result);
            if (std::ranges::count(entriesOf(commits), RD_KAFKA_RESP_ERR_UNSTABLE_OFFSET_COMMIT,
                                   &rd_kafka_topic_partition_t::err) > 0)
                group.failure = {Error::Kind::Failed, "an open transaction holds them; if that lasts, "
                                                      "kafka-transactions.sh find-hanging shows it"};
            group.hasCommits = !entriesOf(commits).empty();
            group.rows.topics = topicsIn(commits, selector);
        }
    });
}

/// Reads the groups that `groups` lacks or failed to read before.
void readOpenGroups(ClusterView& view, const Selector& selector, const GroupListing& listing,
                    ByName<GroupRead>& groups, bool settledOnly)
{
    AdminBatch batch(view);
    const auto read = [&](const std::string& name, const Membership& listed) {
        auto [at, added] = groups.try_emplace(name);
        auto& group = at->second;
        if (!added && !group.failure)
            return;
        group = {.rows{name, listed}};
        // A coordinator that has just taken over may not show a group yet, except to a settled read.
        fetchCommits(batch, group, selector, settledOnly || !listed.coordinator);
        if (listed.active())
            describeGroup(batch, group.rows.name, *group.rows.membership);
    };
    for (const auto& [name, listed] : listing.groups) {
        if (selector.wantsGroup(name))
            read(name, listed);
    }
    // Only its coordinator can say that a group is absent, and not just hidden from the listing.
    for (const auto& name : selector.groups) {
        if (!listing.groups.contains(name))
            read(name, {.state = "Unknown"});
    }
    batch.finish();
}

/// A topic that members are assigned counts as read, even before its first commit.
void addAssignedTopics(GroupRows& group, const Selector& selector)
{
    for (const auto& member : group.membership->members) {
        for (const auto& assigned : member.assigned) {
            const auto at = std::ranges::lower_bound(group.topics, assigned.topic, {}, &TopicRows::name);
            if (selector.wantsTopic(assigned.topic) &&
                (at == group.topics.end() || at->name != assigned.topic))
                group.topics.insert(at, {assigned.topic});
        }
    }
}

} // namespace

std::set<std::string, std::less<>> groupNames(ClusterView& view)
{
    const auto listing = listGroups(view);
    const auto names = listing.groups | std::views::keys;
    return {names.begin(), names.end()};
}

Result<Reading> readGroups(ClusterView& view, const Selector& selector, bool settledOnly)
{
    TRY(view.facts());
    ByName<GroupRead> groups;
    GroupListing listing;
    const auto coordinatorMoved = [](const auto& entry) {
        return entry.second.failure && entry.second.failure->kind == Error::Kind::Failed;
    };
    const auto began = Clock::now();
    for (auto delay = 4ms;; delay *= 2) {
        listing = listGroups(view);
        readOpenGroups(view, selector, listing, groups, settledOnly);
        const bool unsettled = listing.loading || std::ranges::any_of(groups, coordinatorMoved);
        if (!unsettled || since(began) + delay > view.wait().timeout / 3 || !view.wait().pause(delay))
            break;
    }
    if (view.wait().stopped())
        return cancelled();

    Reading reading;
    if (selector.groups.empty())
        reading.problems = std::move(listing.problems);
    if (selector.groups.empty() && listing.limited)
        reading.notes.emplace_back(limitedByAcls);
    for (auto& [name, group] : groups) {
        const auto& membership = *group.rows.membership;
        if (group.failure) {
            const Stored unknown{.error = "cannot read the group's offsets: " + group.failure->message};
            group.rows.topics = {{"", {{std::nullopt, unknown}}}};
        } else if (!membership.coordinator && !group.hasCommits && membership.members.empty()) {
            continue;
        } else {
            addAssignedTopics(group.rows, selector);
        }
        if (!group.rows.topics.empty() || selector.topics.empty())
            reading.groups.push_back(std::move(group.rows));
    }
    return reading;
}

} // namespace tidemark::kafka
