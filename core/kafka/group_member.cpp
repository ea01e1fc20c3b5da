#include "core/kafka/group_member.h"

#include "core/kafka/client.h"
#include "core/kafka/commit_list.h"

namespace tidemark::kafka {
namespace {

class LibraryMember final : public GroupMember {
public:
    LibraryMember() = default;
    LibraryMember(const LibraryMember&) = delete;
    LibraryMember& operator=(const LibraryMember&) = delete;
    ~LibraryMember() override
    {
        if (m_client)
            rd_kafka_consumer_close(m_client->handle());
    }

    Result<> subscribe(const KafkaSettings& settings, const std::string& group, const TopicNames& topics)
    {
        const Properties tuning{{"session.timeout.ms", "10000"},
                                {"heartbeat.interval.ms", "500"},
                                {"topic.metadata.refresh.interval.ms", "5000"}};
        // Eager rebalancing takes every partition away at once, so no batch spans two generations.
        const Properties fixed{{"group.id", group},
                               {"client.id", std::string(runnerClientId)},
                               {"group.protocol", "classic"},
                               {"partition.assignment.strategy", "roundrobin"}};
        m_client = TRY(Client::create(
            RD_KAFKA_CONSUMER, settings, tuning, fixed,
            [](rd_kafka_conf_t* conf) {
                rd_kafka_conf_set_rebalance_cb(conf, [](rd_kafka_t* handle, rd_kafka_resp_err_t event,
                                                        rd_kafka_topic_partition_list_t* list, void* self) {
                    Client::ownerOf<LibraryMember>(self).rebalance(
                        handle, event == RD_KAFKA_RESP_ERR__ASSIGN_PARTITIONS ? list : nullptr);
                });
            },
            this));
        rd_kafka_poll_set_consumer(m_client->handle());
        const auto list = newPartitionList(topics.size());
        for (const auto& topic : topics)
            rd_kafka_topic_partition_list_add(list.get(), topic.c_str(), RD_KAFKA_PARTITION_UA);
        if (const auto code = rd_kafka_subscribe(m_client->handle(), list.get()))
            return std::unexpected(errorOf(code));
        return {};
    }

    Result<bool> poll() override
    {
        while (const Owned<rd_kafka_message_t, rd_kafka_message_destroy> message{
            rd_kafka_consumer_poll(m_client->handle(), 0)}) {
            const auto error = errorOf(message->err, rd_kafka_message_errstr(message.get()));
            if (error.kind == Error::Kind::Denied || message->err == RD_KAFKA_RESP_ERR__FATAL ||
                message->err == RD_KAFKA_RESP_ERR_INVALID_SESSION_TIMEOUT ||
                message->err == RD_KAFKA_RESP_ERR_INCONSISTENT_GROUP_PROTOCOL)
                return within("Cannot join the group", error);
        }
        return std::exchange(m_changed, false);
    }

    const std::optional<std::vector<TopicPartition>>& assignment() const override { return m_assignment; }
    const Generation& generation() const override { return m_generation; }

    Result<> commit(std::span<const Change> offsets) override
    {
        const auto list = commitList(offsets);
        auto code = rd_kafka_commit(m_client->handle(), list.get(), 0);
        for (const auto& entry : entriesOf(list.get()))
            code = code ? code : entry.err;
        if (!code)
            return {};
        auto error = errorOf(code);
        if (code == RD_KAFKA_RESP_ERR_REBALANCE_IN_PROGRESS || code == RD_KAFKA_RESP_ERR_ILLEGAL_GENERATION ||
            code == RD_KAFKA_RESP_ERR_UNKNOWN_MEMBER_ID || code == RD_KAFKA_RESP_ERR__ASSIGNMENT_LOST)
            error.kind = Error::Kind::Moved;
        else if (error.kind != Error::Kind::Denied)
            error.kind = Error::Kind::Unreachable;
        return within("Cannot commit", error);
    }

private:
    void rebalance(rd_kafka_t* handle, const rd_kafka_topic_partition_list_t* assigned)
    {
        m_changed = true;
        m_assignment.reset();
        if (assigned) {
            m_assignment.emplace();
            for (const auto& entry : entriesOf(assigned))
                m_assignment->push_back({entry.topic, entry.partition});
            m_generation = {rd_kafka_consumer_group_metadata(handle),
                            rd_kafka_consumer_group_metadata_destroy};
        }
        rd_kafka_assign(handle, assigned ? newPartitionList(0).get() : nullptr);
    }

    std::shared_ptr<Client> m_client;
    std::optional<std::vector<TopicPartition>> m_assignment;
    Generation m_generation;
    bool m_changed = false;
};

} // namespace

Result<std::unique_ptr<GroupMember>> GroupMember::join(const KafkaSettings& settings,
                                                       const std::string& group, const TopicNames& topics)
{
    auto member = std::make_unique<LibraryMember>();
    TRY(member->subscribe(settings, group, topics));
    return member;
}

} // namespace tidemark::kafka
