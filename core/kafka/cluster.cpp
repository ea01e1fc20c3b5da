#include "core/kafka/cluster.h"

#include "core/access/token_command.h"
#include "core/kafka/client.h"
#include "core/text/words.h"

namespace tidemark {

Cluster::Cluster(KafkaSettings settings)
    : m_settings(std::move(settings)), m_jump(JumpHost::named(m_settings.jumpHost))
{
}

Result<std::shared_ptr<kafka::Client>> Cluster::client(const Wait& wait)
{
    // Ahead of librdkafka, which would only say that it cannot connect.
    if (const auto ready = m_jump ? m_jump->connect(wait) : Result<>(); !ready)
        return within("Cannot reach Kafka", ready.error());
    if (const auto token =
            m_settings.tokenCommand.empty() ? Token() : tokenFrom(m_settings.tokenCommand, wait.stop);
        !token)
        return within("Cannot log in to Kafka", token.error());
    const std::scoped_lock lock(m_mutex);
    if (!m_client) {
        // A consumer that never subscribes: on any other handle, librdkafka crashes when a group's
        // coordinator moves. Every broker will be asked something, so all are dialled at once.
        const Properties tuning{
            {"group.id", "tidemark-observer"},
            {"enable.sparse.connections", "false"},
            {"socket.timeout.ms", fmt::to_string(std::clamp<Millis>(wait.timeout, 1s, 5min).count())},
        };
        m_client = TRY(kafka::Client::create(RD_KAFKA_CONSUMER, m_settings, tuning));
    }
    return m_client;
}

void Cluster::discard(const std::shared_ptr<kafka::Client>& client)
{
    const std::scoped_lock lock(m_mutex);
    if (m_client == client)
        m_client.reset();
}

static ClusterFacts factsOf(const rd_kafka_metadata_t& metadata)
{
    ClusterFacts facts;
    for (const auto& broker : std::span(metadata.brokers, metadata.broker_cnt))
        facts.brokers[broker.id] = joinAddress(broker.host, fmt::to_string(broker.port));
    if (facts.brokers.contains(metadata.orig_broker_id))
        facts.source = metadata.orig_broker_id;
    for (const auto& topic : std::span(metadata.topics, metadata.topic_cnt)) {
        auto& partitions = facts.topics[topic.topic].partitions;
        for (const auto& partition : std::span(topic.partitions, topic.partition_cnt)) {
            partitions.resize(std::max<std::size_t>(partitions.size(), partition.id + 1));
            partitions[partition.id] = {
                .leader =
                    facts.brokers.contains(partition.leader) ? std::optional(partition.leader) : std::nullopt,
                .replicas{partition.replicas, partition.replicas + partition.replica_cnt},
                .inSync{partition.isrs, partition.isrs + partition.isr_cnt},
            };
        }
    }
    return facts;
}

static Result<ClusterFacts> askForFacts(kafka::Client& client, const Wait& wait)
{
    const auto began = Clock::now();
    std::string id;
    // librdkafka drops the address that it was given as soon as the cluster has named its own.
    const auto failed = [&](const Error& why) {
        return !id.empty() && !client.everAnswered() && why.kind == Error::Kind::Unreachable
                   ? within("it answers, but its advertised address cannot be reached", why)
                   : std::unexpected(why);
    };
    for (int attempt = 0; since(began) < wait.timeout;) {
        if (wait.stopped())
            return cancelled();
        if (id.empty()) {
            // Waits for the first reply in short steps, so that a refusal ends the wait.
            if (char* text = rd_kafka_clusterid(client.handle(), 20)) {
                id = text;
                rd_kafka_mem_free(client.handle(), text);
            } else if (const auto outage = client.outage()) {
                return std::unexpected(*outage);
            }
            continue;
        }
        // The first try is short, in case it went to the one frozen broker.
        const auto patience = attempt++ == 0 ? wait.timeout / 4 : wait.timeout - since(began);
        const rd_kafka_metadata_t* metadata = nullptr;
        const auto asked = Clock::now();
        if (!rd_kafka_metadata(client.handle(), 1, nullptr, &metadata, std::max<int>(1, patience.count()))) {
            const auto roundTrip = since(asked);
            auto facts = factsOf(*metadata);
            facts.roundTrip = roundTrip;
            facts.id = id;
            client.heardFrom(metadata->orig_broker_id);
            rd_kafka_metadata_destroy(metadata);
            return facts;
        }
        if (const auto outage = client.outage())
            return failed(*outage);
        wait.pause(20ms);
    }
    const auto failure = client.lastFailure();
    return failed({failure ? failure->kind : Error::Kind::Unreachable,
                   fmt::format("no answer within {}{}", spoken(wait.timeout),
                               failure ? " (" + failure->message + ")" : "")});
}

Result<std::shared_ptr<const ClusterFacts>> ClusterView::loadFacts()
{
    m_client = TRY(m_cluster.client(m_wait));
    auto facts = askForFacts(*m_client, m_wait);
    if (facts)
        return std::make_shared<const ClusterFacts>(std::move(*facts));
    if (facts.error().kind != Error::Kind::Cancelled)
        m_cluster.discard(m_client);
    return within("Kafka at " + m_cluster.settings().bootstrap, facts.error());
}

Result<std::shared_ptr<const ClusterFacts>> ClusterView::facts()
{
    std::call_once(m_loaded, [this] { m_facts = loadFacts(); });
    m_ready = true;
    return m_facts;
}

std::optional<Error> ClusterView::silenceOf(BrokerId broker)
{
    const std::scoped_lock lock(m_mutex);
    const auto found = m_silent.find(broker);
    return found == m_silent.end() ? std::nullopt : std::optional(found->second);
}

void ClusterView::markSilent(BrokerId broker, const Error& why)
{
    const std::scoped_lock lock(m_mutex);
    m_silent.emplace(broker, why);
}

} // namespace tidemark
