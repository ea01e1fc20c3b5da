#include "core/kafka/group_listing.h"

#include "core/text/words.h"

#include <ranges>

namespace tidemark::kafka {

static void setState(Membership& membership, rd_kafka_consumer_group_state_t state,
                     rd_kafka_consumer_group_type_t type)
{
    if (type != RD_KAFKA_CONSUMER_GROUP_TYPE_UNKNOWN)
        membership.protocol = type == RD_KAFKA_CONSUMER_GROUP_TYPE_CONSUMER ? "consumer" : "classic";
    // librdkafka has no names for the consumer protocol's Assigning and Reconciling.
    const bool rebalancing =
        state == RD_KAFKA_CONSUMER_GROUP_STATE_UNKNOWN && membership.protocol == "consumer";
    membership.state = rebalancing ? "Rebalancing" : rd_kafka_consumer_group_state_name(state);
}

GroupListing listGroups(ClusterView& view)
{
    GroupListing listing;
    const auto facts = *view.facts();
    AdminBatch batch(view);
    for (const BrokerId broker : facts->brokers | std::views::keys) {
        batch.submit(
            broker, rd_kafka_ListConsumerGroups, [&listing, broker](const Result<rd_kafka_event_t*>& event) {
                const auto missing = [&](const Error& why) {
                    listing.problems.push_back(
                        within(fmt::format("Groups on broker {} are missing", broker), why).error());
                };
                if (!event)
                    return missing(event.error());
                const auto* result = rd_kafka_event_ListConsumerGroups_result(*event);
                for (const auto* error : arrayOf(rd_kafka_ListConsumerGroups_result_errors, result)) {
                    listing.loading |=
                        rd_kafka_error_code(error) == RD_KAFKA_RESP_ERR_COORDINATOR_LOAD_IN_PROGRESS;
                    missing(errorOf(rd_kafka_error_code(error)));
                }
                for (const auto* group : arrayOf(rd_kafka_ListConsumerGroups_result_valid, result)) {
                    auto& membership = listing.groups[rd_kafka_ConsumerGroupListing_group_id(group)];
                    membership.coordinator = broker;
                    setState(membership, rd_kafka_ConsumerGroupListing_state(group),
                             rd_kafka_ConsumerGroupListing_type(group));
                }
            });
    }
    // Without Describe on the cluster, a broker lists only the groups that the user may describe.
    if (view.cluster().settings().logsIn()) {
        const auto send = [](rd_kafka_t* handle, auto* options, auto* queue) {
            rd_kafka_error_destroy(rd_kafka_AdminOptions_set_include_authorized_operations(options, 1));
            rd_kafka_DescribeCluster(handle, options, queue);
        };
        batch.submit(facts->source, send, [&listing](const Result<rd_kafka_event_t*>& event) {
            const auto allowed = event ? arrayOf(rd_kafka_DescribeCluster_result_authorized_operations,
                                                 rd_kafka_event_DescribeCluster_result(*event))
                                       : std::span<const rd_kafka_AclOperation_t>();
            listing.limited =
                allowed.data() && std::ranges::count(allowed, RD_KAFKA_ACL_OPERATION_DESCRIBE) == 0;
        });
    }
    batch.finish();

    // Once a dead broker has left the metadata, its groups vanish with no error at all.
    if (const auto* commits = facts->topic("__consumer_offsets")) {
        const auto leaderless =
            std::ranges::count_if(commits->partitions, [](const auto& p) { return !p.leader; });
        if (leaderless > 0) {
            listing.problems.push_back(
                {Error::Kind::Unreachable,
                 fmt::format("Groups may be missing: __consumer_offsets has {} with no leader",
                             counted(leaderless, "partition"))});
        }
    }
    return listing;
}

static Member memberOf(const rd_kafka_MemberDescription_t* description)
{
    Member member{.id = rd_kafka_MemberDescription_consumer_id(description),
                  .clientId = rd_kafka_MemberDescription_client_id(description),
                  .host = rd_kafka_MemberDescription_host(description)};
    if (member.host.starts_with('/'))
        member.host.erase(0, 1);
    for (const auto& entry :
         entriesOf(rd_kafka_MemberAssignment_partitions(rd_kafka_MemberDescription_assignment(description))))
        member.assigned.push_back({entry.topic, entry.partition});
    return member;
}

void describeGroup(AdminBatch& batch, const std::string& name, Membership& membership)
{
    const auto send = [&](rd_kafka_t* handle, auto* options, auto* queue) {
        const char* group = name.c_str();
        rd_kafka_DescribeConsumerGroups(handle, &group, 1, options, queue);
    };
    batch.submit(membership.coordinator, send, [&membership](const Result<rd_kafka_event_t*>& event) {
        if (!event) {
            membership.error = event.error().message;
            return;
        }
        for (const auto* group : arrayOf(rd_kafka_DescribeConsumerGroups_result_groups,
                                         rd_kafka_event_DescribeConsumerGroups_result(*event))) {
            if (const auto* error = rd_kafka_ConsumerGroupDescription_error(group)) {
                membership.error = errorOf(rd_kafka_error_code(error)).message;
                continue;
            }
            setState(membership, rd_kafka_ConsumerGroupDescription_state(group),
                     rd_kafka_ConsumerGroupDescription_type(group));
            for (std::size_t index = 0; index < rd_kafka_ConsumerGroupDescription_member_count(group);
                 ++index)
                membership.members.push_back(
                    memberOf(rd_kafka_ConsumerGroupDescription_member(group, index)));
        }
    });
}

} // namespace tidemark::kafka
