#pragma once

#include "core/stores/redis/redis_connection.h"

namespace tidemark {

/// The servers behind a Redis store string: one, the primary that Sentinel names, or a cluster's primaries.
/// For one thread and a short while: it does not follow a change of primary.
class RedisNodes {
public:
    /// `standalone` spares asking whether it is a cluster.
    static Result<RedisNodes> open(const StoreSpec& spec, const Wait& wait, bool standalone = false);

    bool clustered() const { return !m_slots.empty(); }
    Millis age() const { return since(m_opened); }
    /// The store, once for each primary.
    std::vector<StoreSpec> primaries() const;
    Result<RedisConnection*> holding(std::string_view key);
    Result<RedisConnection*> at(const std::string& address);

private:
    Result<> askSentinel(const std::string& address);
    Result<> askServer(const std::string& address, bool standalone);

    StoreSpec m_spec;
    Wait m_wait;
    Clock::time_point m_opened = Clock::now();
    std::string m_primary;
    std::map<int, std::string> m_slots; ///< By the last slot of each range.
    ByName<RedisConnection> m_connections;
};

int redisSlotOf(std::string_view key);

} // namespace tidemark
