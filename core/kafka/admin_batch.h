#pragma once

#include "core/kafka/client.h"
#include "core/kafka/cluster.h"

#include <deque>
#include <functional>

namespace tidemark::kafka {

/// Admin requests that are all in flight at once. A dead or frozen broker fails only its own.
class AdminBatch {
public:
    using Send = std::function<void(rd_kafka_t*, rd_kafka_AdminOptions_t*, rd_kafka_queue_t*)>;
    using Receive = std::function<void(const Result<rd_kafka_event_t*>&)>;

    /// The view's facts must have loaded.
    explicit AdminBatch(ClusterView& view);

    /// With no broker, librdkafka finds one. `receive` runs exactly once, on this thread.
    void submit(std::optional<BrokerId> broker, const Send& send, Receive receive);
    void finish();

private:
    struct Request {
        BrokerId broker;
        Receive receive;
    };
    struct Line {
        int waiting = 0;
        Clock::time_point lastHeard;
    };

    void deliver(rd_kafka_event_t* event);
    std::optional<Error> reasonToAbandon(BrokerId broker, const Line& line);
    void abandon(BrokerId broker, const Error& why);

    ClusterView& m_view;
    Client& m_client;
    Queue m_queue;
    std::deque<Request> m_requests;
    std::map<BrokerId, Line> m_lines; ///< Only brokers that owe a reply.
};

} // namespace tidemark::kafka
