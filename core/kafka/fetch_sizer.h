#pragma once

#include "core/kafka/client.h"

namespace tidemark::kafka {

/// Sets how many bytes a reader asks for at a time, from what they have come to in memory so far. A fetch
/// is unpacked whole, to between one and hundreds of times its size, and a reader has one in flight for
/// each broker. So no fixed size both bounds the memory and fills a slow link.
class FetchSizer {
public:
    /// `budget` is the memory for one round of fetches, unpacked.
    explicit FetchSizer(std::int64_t budget) : m_budget(budget) {}

    /// It must outlive the handle that is made from `conf`.
    void watch(rd_kafka_conf_t* conf);
    void countRecord(std::size_t bytes) { m_memory += static_cast<std::int64_t>(bytes) + bytesPerRecord; }
    /// Before each poll of the queue.
    void adjust(rd_kafka_t* handle, rd_kafka_queue_t* queue);

private:
    /// What librdkafka allocates for each.
    static constexpr std::int64_t bytesPerRecord = 450;

    void noteTraffic(BrokerId broker, std::int64_t replyBytes);
    void noteRoundTrip(std::int64_t microseconds);

    std::int64_t m_budget;
    std::int64_t m_size = 0;
    std::int64_t m_memory = 0;
    std::mutex m_mutex; ///< Guards the rest, which the brokers' threads write.
    std::int64_t m_received = 0;
    std::optional<std::int64_t> m_roundTrip; ///< The shortest, in microseconds.
    std::map<BrokerId, bool> m_unpacking;    ///< It has replied, and has not been asked again.
};

} // namespace tidemark::kafka
