#include "core/kafka/writer.h"

#include "core/kafka/client.h"
#include "core/kafka/commit_list.h"

namespace tidemark::kafka {
namespace {

using OwnedError = Owned<rd_kafka_error_t, rd_kafka_error_destroy>;

class LibraryWriter final : public Writer {
public:
    explicit LibraryWriter(Millis timeout) : m_timeout(static_cast<int>(timeout.count())) {}

    Result<> connect(const KafkaSettings& settings, const std::string& transactionalId)
    {
        const auto patience = fmt::to_string(std::max(3 * m_timeout, 1000));
        // The broker's own limit on a record decides, and not librdkafka's 1 MB before compression.
        Properties tuning{{"compression.type", "lz4"},        {"linger.ms", "2"},
                          {"message.max.bytes", "100000000"}, {"queue.buffering.max.messages", "50000"},
                          {"retry.backoff.ms", "10"},         {"enable.sparse.connections", "false"}};
        tuning[transactionalId.empty() ? "message.timeout.ms" : "transaction.timeout.ms"] = patience;
        Properties fixed{{"enable.idempotence", "true"}, {"partitioner", "murmur2_random"}};
        if (!transactionalId.empty())
            fixed["transactional.id"] = transactionalId;
        m_client = TRY(Client::create(
            RD_KAFKA_PRODUCER, settings, tuning, fixed,
            [](rd_kafka_conf_t* conf) {
                rd_kafka_conf_set_dr_msg_cb(conf,
                                            [](rd_kafka_t*, const rd_kafka_message_t* message, void* self) {
                                                Client::ownerOf<LibraryWriter>(self).delivered(*message);
                                            });
            },
            this));
        return transactionalId.empty()
                   ? Result<>()
                   : check(OwnedError(rd_kafka_init_transactions(handle(), 3 * m_timeout)));
    }

    Result<> write(const std::string& topic, std::optional<PartitionId> partition,
                   const Record& record) override
    {
        // librdkafka walks its queue several times, which is quick only while that is in the processor's
        // cache.
        constexpr std::int64_t mostQueuedBytes = 3 << 20;
        while (m_queuedBytes > mostQueuedBytes && !m_failure)
            rd_kafka_poll(handle(), 20);
        auto& known = m_topics[topic];
        if (!known) {
            known.reset(rd_kafka_topic_new(handle(), topic.c_str(), nullptr));
            if (!known)
                return fail(Error::Kind::Usage, "Cannot write to {}: that is not a topic's name", topic);
            m_client->lookUp(known.get());
        }
        Owned<rd_kafka_headers_t, rd_kafka_headers_destroy> headers(
            record.headers.empty() ? nullptr : rd_kafka_headers_new(record.headers.size()));
        for (const auto& [name, value] : record.headers)
            rd_kafka_header_add(headers.get(), pointerTo(name), std::ssize(name), pointerTo(value),
                                std::ssize(value.value_or("")));

        std::array<rd_kafka_vu_t, 7> fields{
            {{RD_KAFKA_VTYPE_RKT, {.rkt = known.get()}},
             {RD_KAFKA_VTYPE_PARTITION, {.i32 = partition.value_or(RD_KAFKA_PARTITION_UA)}},
             {RD_KAFKA_VTYPE_MSGFLAGS, {.i = RD_KAFKA_MSG_F_COPY}},
             {RD_KAFKA_VTYPE_KEY, {.mem = {pointerTo(record.key), record.key.value_or("").size()}}},
             {RD_KAFKA_VTYPE_VALUE, {.mem = {pointerTo(record.value), record.value.value_or("").size()}}},
             {RD_KAFKA_VTYPE_TIMESTAMP,
              {.i64 = record.timestamp.value_or(Timestamp()).time_since_epoch().count()}},
             {RD_KAFKA_VTYPE_HEADERS, {.headers = headers.get()}}}};
        while (!m_failure) {
            const OwnedError error(
                rd_kafka_produceva(handle(), fields.data(), fields.size() - (headers ? 0 : 1)));
            if (!error) {
                std::ignore = headers.release(); // the message owns them now
                m_queuedBytes += std::ssize(record.key.value_or("")) + std::ssize(record.value.value_or(""));
                return {};
            }
            if (rd_kafka_error_code(error.get()) != RD_KAFKA_RESP_ERR__QUEUE_FULL)
                return within("Cannot write to " + topic, failureOf(rd_kafka_error_code(error.get())));
            rd_kafka_poll(handle(), 20);
        }
        return std::unexpected(*m_failure);
    }

    Result<> flush() override
    {
        rd_kafka_flush(handle(), -1); // each message has its own timeout
        return m_failure ? Result<>(std::unexpected(*m_failure)) : Result<>();
    }

    Result<> begin() override { return check(OwnedError(rd_kafka_begin_transaction(handle()))); }

    Result<> commit(std::span<const Change> offsets, const Generation& generation) override
    {
        TRY(flush());
        if (!offsets.empty()) {
            const Generation group =
                generation
                    ? generation
                    : Generation(rd_kafka_consumer_group_metadata_new(offsets.front().key.group.c_str()),
                                 rd_kafka_consumer_group_metadata_destroy);
            TRY(check(OwnedError(rd_kafka_send_offsets_to_transaction(
                handle(), commitList(offsets).get(),
                static_cast<rd_kafka_consumer_group_metadata_t*>(group.get()), 3 * m_timeout))));
        }
        return check(OwnedError(rd_kafka_commit_transaction(handle(), 3 * m_timeout)));
    }

private:
    rd_kafka_t* handle() const { return m_client->handle(); }
    /// To librdkafka, a null pointer is Kafka's null.
    static char* pointerTo(Bytes bytes)
    {
        return !bytes ? nullptr : const_cast<char*>(bytes->empty() ? "" : bytes->data());
    }

    Error failureOf(rd_kafka_resp_err_t code, const char* detail = nullptr) const
    {
        const auto fatal = rd_kafka_fatal_error(handle(), nullptr, 0);
        for (const auto fenced : {RD_KAFKA_RESP_ERR__FENCED, RD_KAFKA_RESP_ERR_PRODUCER_FENCED,
                                  RD_KAFKA_RESP_ERR_INVALID_PRODUCER_EPOCH}) {
            if (code == fenced || fatal == fenced)
                return {Error::Kind::Refused,
                        "another runner has taken over this group, or the transaction timed out"};
        }
        auto error = errorOf(code, detail);
        if (code == RD_KAFKA_RESP_ERR__MSG_TIMED_OUT)
            error.kind = Error::Kind::Unreachable;
        return error;
    }

    void delivered(const rd_kafka_message_t& message)
    {
        m_queuedBytes -= static_cast<std::int64_t>(message.key_len + message.len);
        if (message.err && !m_failure)
            m_failure = within(fmt::format("Cannot write to {}", rd_kafka_topic_name(message.rkt)),
                               failureOf(message.err))
                            .error();
    }

    Result<> check(const OwnedError& error) const
    {
        if (!error)
            return {};
        auto failure = failureOf(rd_kafka_error_code(error.get()), rd_kafka_error_string(error.get()));
        if (failure.kind == Error::Kind::Failed && !rd_kafka_error_is_fatal(error.get())) {
            const bool aborted = rd_kafka_error_txn_requires_abort(error.get()) &&
                                 !OwnedError(rd_kafka_abort_transaction(handle(), 3 * m_timeout));
            failure.kind = aborted ? Error::Kind::Moved : Error::Kind::Unreachable;
        }
        return within("The Kafka transaction failed", failure);
    }

    int m_timeout;
    std::int64_t m_queuedBytes = 0;
    std::optional<Error> m_failure;
    std::shared_ptr<Client> m_client;
    ByName<Topic> m_topics;
};

} // namespace

Result<std::unique_ptr<Writer>> Writer::open(const KafkaSettings& settings, Millis timeout,
                                             const std::string& transactionalId)
{
    auto writer = std::make_unique<LibraryWriter>(timeout);
    TRY(writer->connect(settings, transactionalId));
    return writer;
}

} // namespace tidemark::kafka
