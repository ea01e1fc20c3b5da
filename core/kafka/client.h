#pragma once

// Internal to core/kafka: the one header that brings in librdkafka.

#include "core/access/jump_host.h"
#include "core/kafka/kafka_settings.h"
#include "core/model/cluster_facts.h"

#include <librdkafka/rdkafka.h>

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <span>

namespace tidemark::kafka {

template <auto destroy>
struct Destroyer {
    void operator()(auto* pointer) const { destroy(pointer); }
};
template <class T, auto destroy>
using Owned = std::unique_ptr<T, Destroyer<destroy>>;
using Queue = Owned<rd_kafka_queue_t, rd_kafka_queue_destroy>;
using Event = Owned<rd_kafka_event_t, rd_kafka_event_destroy>;
using Topic = Owned<rd_kafka_topic_t, rd_kafka_topic_destroy>;
using PartitionList = Owned<rd_kafka_topic_partition_list_t, rd_kafka_topic_partition_list_destroy>;

inline PartitionList newPartitionList(std::size_t capacity)
{
    return PartitionList(rd_kafka_topic_partition_list_new(static_cast<int>(capacity)));
}

inline std::span<rd_kafka_topic_partition_t> entriesOf(const rd_kafka_topic_partition_list_t* list)
{
    return list ? std::span(list->elems, list->cnt) : std::span<rd_kafka_topic_partition_t>();
}

/// The array that one of librdkafka's `get(object, &count)` functions returns.
template <class Getter, class Object>
auto arrayOf(Getter get, const Object* object)
{
    std::size_t count = 0;
    const auto* first = get(object, &count);
    return std::span(first, count);
}

Error errorOf(rd_kafka_resp_err_t code, const char* detail = nullptr);

/// A librdkafka handle that never commits or creates a topic by itself, and that remembers why its
/// connections failed. Thread-safe.
class Client {
public:
    /// The user's properties override `tuning`; `fixed` overrides both. Callbacks find `owner` by ownerOf().
    static Result<std::shared_ptr<Client>>
    create(rd_kafka_type_t type, const KafkaSettings& settings, const Properties& tuning,
           const Properties& fixed = {}, const std::function<void(rd_kafka_conf_t*)>& addCallbacks = {},
           void* owner = nullptr);
    template <class Owner>
    static Owner& ownerOf(void* opaque)
    {
        return *static_cast<Owner*>(static_cast<Client*>(opaque)->m_owner);
    }
    Client() = default;
    Client(const Client&) = delete;
    Client& operator=(const Client&) = delete;
    ~Client();

    rd_kafka_t* handle() const { return m_handle; }

    /// Asks about a topic, or with null about all, now: librdkafka's own scan may be a second away.
    void lookUp(rd_kafka_topic_t* topic);

    /// Set once every known broker has refused a connection or a login.
    std::optional<Error> outage();
    std::optional<Error> lastFailure();
    /// Why connecting to this broker last failed, unless it has answered since.
    std::optional<Error> failureOf(BrokerId broker);
    void heardFrom(BrokerId broker);
    bool everAnswered() const { return m_everAnswered; }

private:
    void collectErrors();
    void routeThroughJumpHost(rd_kafka_conf_t* conf);
    void logInByCommand(rd_kafka_conf_t* conf);

    void* m_owner = nullptr;
    std::shared_ptr<JumpHost> m_jump;
    std::string m_tokenCommand;
    std::stop_source m_closing;
    rd_kafka_t* m_handle = nullptr;
    Queue m_mainQueue;
    std::mutex m_mutex;
    std::optional<Error> m_lastFailure;
    std::map<BrokerId, Error> m_failures;
    bool m_allDown = false;
    std::atomic<bool> m_everAnswered = false;
};

} // namespace tidemark::kafka
