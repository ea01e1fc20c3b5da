#include "core/kafka/fetch_sizer.h"

#include <ranges>

namespace tidemark::kafka {

constexpr std::int16_t fetchApi = 1;
/// A larger batch of records still arrives, alone.
constexpr std::int64_t smallestFetch = 32 << 10, firstFetch = 256 << 10, largestFetch = 8 << 20;
/// Unpacked. Near by, a larger fetch only spills out of the processor's cache; far away, it must fill the
/// wait.
constexpr std::int64_t bytesWithNoWait = 4 << 20, bytesPerMicrosecond = 1400;

void FetchSizer::watch(rd_kafka_conf_t* conf)
{
    const auto onNew = [](rd_kafka_t* handle, const rd_kafka_conf_t*, void* sizer, char*, std::size_t) {
        const auto onRequest = [](rd_kafka_t*, int, const char*, BrokerId broker, std::int16_t api,
                                  std::int16_t, std::int32_t, std::size_t, void* self) {
            if (api == fetchApi)
                static_cast<FetchSizer*>(self)->noteTraffic(broker, 0);
            return RD_KAFKA_RESP_ERR_NO_ERROR;
        };
        const auto onReply = [](rd_kafka_t*, int, const char*, BrokerId broker, std::int16_t api,
                                std::int16_t, std::int32_t, std::size_t bytes, std::int64_t microseconds,
                                rd_kafka_resp_err_t error, void* self) {
            if (!error)
                static_cast<FetchSizer*>(self)->noteRoundTrip(microseconds);
            if (api == fetchApi)
                static_cast<FetchSizer*>(self)->noteTraffic(broker, static_cast<std::int64_t>(bytes));
            return RD_KAFKA_RESP_ERR_NO_ERROR;
        };
        rd_kafka_interceptor_add_on_request_sent(handle, "fetch sizer", onRequest, sizer);
        return rd_kafka_interceptor_add_on_response_received(handle, "fetch sizer", onReply, sizer);
    };
    rd_kafka_conf_interceptor_add_on_new(conf, "fetch sizer", onNew, this);
}

void FetchSizer::noteTraffic(BrokerId broker, std::int64_t replyBytes)
{
    // A reply this small has only the partitions' states, which would pass for records that take no memory.
    const bool hasRecords = replyBytes >= smallestFetch / 2;
    const std::scoped_lock lock(m_mutex);
    m_unpacking[broker] = hasRecords;
    m_received += hasRecords ? replyBytes : 0;
}

void FetchSizer::noteRoundTrip(std::int64_t microseconds)
{
    const std::scoped_lock lock(m_mutex);
    m_roundTrip = std::min(m_roundTrip.value_or(microseconds), microseconds);
}

void FetchSizer::adjust(rd_kafka_t* handle, rd_kafka_queue_t* queue)
{
    const std::scoped_lock lock(m_mutex);
    auto size = m_size == 0 ? firstFetch : m_size;
    if (m_received > 0 && m_memory > 0) {
        const auto each = std::min(m_budget / std::ssize(m_unpacking),
                                   bytesWithNoWait + m_roundTrip.value_or(0) * bytesPerMicrosecond);
        const double packing = static_cast<double>(m_received) / static_cast<double>(m_memory);
        const auto fitting = std::clamp(static_cast<std::int64_t>(static_cast<double>(each) * packing),
                                        smallestFetch, largestFetch);
        // Until all that was received has been counted, the memory is understated.
        const bool counted = rd_kafka_queue_length(queue) == 0 &&
                             std::ranges::count(m_unpacking | std::views::values, true) == 0;
        // So it is when librdkafka discards a reply, as after a partition has finished; growth is in steps.
        size = std::min(counted ? 4 * size : size, fitting);
        if (counted || m_memory > 4 * m_budget) { // what was read long ago says little
            m_received = counted ? 0 : m_received / 2;
            m_memory = counted ? 0 : m_memory / 2;
        }
    }
    // The handle's settings are meant to be read only, but this number is looked up for each request. Were
    // that to change, the size would stay as the handle was made.
    if (std::exchange(m_size, size) != size)
        rd_kafka_conf_set(const_cast<rd_kafka_conf_t*>(rd_kafka_conf(handle)), "fetch.max.bytes",
                          fmt::to_string(size).c_str(), nullptr, 0);
}

} // namespace tidemark::kafka
