#include "core/kafka/commits.h"

#include "core/kafka/commit_list.h"
#include "core/kafka/group_listing.h"

#include <ranges>

namespace tidemark::kafka {
namespace {

/// A commit is one record batch on the broker, which must stay under message.max.bytes.
constexpr std::size_t commitBytesPerRequest = 256 * 1024;

struct CommitRequest {
    std::map<TopicPartition, std::size_t> changes; ///< To indexes of the caller's changes.
    std::size_t bytes = 0;
};

void sendCommits(rd_kafka_t* handle, rd_kafka_AdminOptions_t* options, rd_kafka_queue_t* queue,
                 const std::string& group, bool deleting, const rd_kafka_topic_partition_list_t* list)
{
    if (deleting) {
        auto* request = rd_kafka_DeleteConsumerGroupOffsets_new(group.c_str(), list);
        rd_kafka_DeleteConsumerGroupOffsets(handle, &request, 1, options, queue);
        rd_kafka_DeleteConsumerGroupOffsets_destroy(request);
    } else {
        auto* request = rd_kafka_AlterConsumerGroupOffsets_new(group.c_str(), list);
        rd_kafka_AlterConsumerGroupOffsets(handle, &request, 1, options, queue);
        rd_kafka_AlterConsumerGroupOffsets_destroy(request);
    }
}

WriteResult resultOf(const Error& error)
{
    const bool unsure = error.kind == Error::Kind::Unreachable || error.kind == Error::Kind::Cancelled;
    return {unsure ? Outcome::Unknown : Outcome::Refused, error.message, error.kind == Error::Kind::Denied};
}

WriteResult resultOf(rd_kafka_resp_err_t code)
{
    switch (code) {
    case RD_KAFKA_RESP_ERR_NO_ERROR: return {Outcome::Applied};
    case RD_KAFKA_RESP_ERR_UNKNOWN_MEMBER_ID:
    case RD_KAFKA_RESP_ERR_REBALANCE_IN_PROGRESS:
    case RD_KAFKA_RESP_ERR_NON_EMPTY_GROUP:
    case RD_KAFKA_RESP_ERR_GROUP_SUBSCRIBED_TO_TOPIC:
        return {Outcome::Refused, "the group has running members", true};
    // The coordinator may have logged the commit before it stepped down.
    case RD_KAFKA_RESP_ERR_NOT_COORDINATOR:
    case RD_KAFKA_RESP_ERR_COORDINATOR_NOT_AVAILABLE: return {Outcome::Unknown, errorOf(code).message};
    default: return resultOf(errorOf(code));
    }
}

void recordResults(const CommitRequest& request, bool deleting, const Result<rd_kafka_event_t*>& event,
                   std::span<WriteResult> results)
{
    const auto setAll = [&](const WriteResult& result) {
        for (const auto index : request.changes | std::views::values)
            results[index] = result;
    };
    if (!event) // even a refusal here may follow a first try that was carried out
        return setAll({Outcome::Unknown, event.error().message});
    const auto groups = deleting ? arrayOf(rd_kafka_DeleteConsumerGroupOffsets_result_groups,
                                           rd_kafka_event_DeleteConsumerGroupOffsets_result(*event))
                                 : arrayOf(rd_kafka_AlterConsumerGroupOffsets_result_groups,
                                           rd_kafka_event_AlterConsumerGroupOffsets_result(*event));
    for (const auto* group : groups) {
        if (const auto* error = rd_kafka_group_result_error(group))
            return setAll(resultOf(rd_kafka_error_code(error)));
        // An active group's refusal shows only here; the call as a whole reports success.
        for (const auto& entry : entriesOf(rd_kafka_group_result_partitions(group))) {
            if (const auto found = request.changes.find({entry.topic, entry.partition});
                found != request.changes.end())
                results[found->second] = resultOf(entry.err);
        }
    }
}

} // namespace

std::vector<WriteResult> alterCommits(ClusterView& view, std::span<const Change> changes)
{
    if (const auto facts = view.facts(); !facts)
        return {changes.size(), {Outcome::Refused, facts.error().message}};
    std::map<std::pair<std::string, bool>, std::vector<CommitRequest>> byGroup;
    for (std::size_t index = 0; index < changes.size(); ++index) {
        const auto& [key, expected, offset, restore] = changes[index];
        auto& requests = byGroup[{key.group, changes[index].deletes()}];
        if (requests.empty() || requests.back().bytes > commitBytesPerRequest)
            requests.emplace_back();
        requests.back().changes[{key.topic, key.partition}] = index;
        requests.back().bytes +=
            100 + key.group.size() + key.topic.size() + restore.value_or(expected).bytes.size();
    }

    std::vector<WriteResult> results(changes.size(),
                                     {Outcome::Unknown, "the coordinator left it out of its reply"});
    const auto listing = listGroups(view);
    AdminBatch batch(view);
    for (const auto& [kind, requests] : byGroup) {
        const auto& group = kind.first;
        const bool deleting = kind.second;
        const auto listed = listing.groups.find(group);
        for (const auto& request : requests) {
            const auto send = [&](rd_kafka_t* handle, auto* options, auto* queue) {
                std::vector<Change> share;
                for (const auto index : request.changes | std::views::values)
                    share.push_back(changes[index]);
                sendCommits(handle, options, queue, group, deleting, commitList(share).get());
            };
            batch.submit(
                listed == listing.groups.end() ? std::nullopt : listed->second.coordinator, send,
                [&, deleting](const auto& event) { recordResults(request, deleting, event, results); });
        }
    }
    batch.finish();
    return results;
}

} // namespace tidemark::kafka
