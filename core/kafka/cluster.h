#pragma once

#include "core/kafka/kafka_settings.h"
#include "core/model/error.h"
#include "core/model/wait.h"

#include <atomic>
#include <memory>

namespace tidemark {

class JumpHost;

namespace kafka {
class Client;
class AdminBatch;
} // namespace kafka

/// The connection to one cluster. It opens on first use and again after a failure. Thread-safe.
class Cluster {
public:
    explicit Cluster(KafkaSettings settings);

    const KafkaSettings& settings() const { return m_settings; }
    /// Null without one.
    const std::shared_ptr<JumpHost>& jump() const { return m_jump; }

private:
    friend class ClusterView;
    Result<std::shared_ptr<kafka::Client>> client(const Wait& wait);
    void discard(const std::shared_ptr<kafka::Client>& client);

    KafkaSettings m_settings;
    std::shared_ptr<JumpHost> m_jump;
    std::mutex m_mutex;
    std::shared_ptr<kafka::Client> m_client;
};

/// The cluster as one refresh or edit sees it: metadata is asked for once, and a broker that stayed
/// silent is not waited for again. Calls block, and may come from several threads.
class ClusterView {
public:
    ClusterView(Cluster& cluster, Wait wait) : m_cluster(cluster), m_wait(std::move(wait)) {}

    Result<std::shared_ptr<const ClusterFacts>> facts();
    /// Whether facts() would return at once.
    bool factsReady() const { return m_ready; }
    Cluster& cluster() const { return m_cluster; }
    const Wait& wait() const { return m_wait; }

private:
    friend class kafka::AdminBatch;
    Result<std::shared_ptr<const ClusterFacts>> loadFacts();
    std::optional<Error> silenceOf(BrokerId broker);
    void markSilent(BrokerId broker, const Error& why);

    Cluster& m_cluster;
    Wait m_wait;
    std::once_flag m_loaded;
    std::atomic<bool> m_ready = false;
    Result<std::shared_ptr<const ClusterFacts>> m_facts;
    std::shared_ptr<kafka::Client> m_client;
    std::mutex m_mutex;
    std::map<BrokerId, Error> m_silent;
};

} // namespace tidemark
