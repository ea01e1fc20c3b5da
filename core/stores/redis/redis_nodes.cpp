#include "core/stores/redis/redis_nodes.h"

#include "core/text/words.h"

#include <ranges>

namespace tidemark {

constexpr int clusterSlots = 16384;

int redisSlotOf(std::string_view key)
{
    const auto open = key.find('{'), close = key.find('}', open);
    if (close != std::string_view::npos && close > open + 1)
        key = key.substr(open + 1, close - open - 1);
    // CRC-16/XMODEM, which neither Qt nor zlib has.
    unsigned crc = 0;
    for (const unsigned char byte : key) {
        crc ^= byte << 8U;
        for (int bit = 0; bit < 8; ++bit)
            crc = (crc & 0x8000U) != 0 ? (crc << 1U) ^ 0x1021U : crc << 1U;
    }
    return static_cast<int>(crc % clusterSlots);
}

Result<RedisNodes> RedisNodes::open(const StoreSpec& spec, const Wait& wait, bool standalone)
{
    const auto seeds = split(spec.servers, ',');
    Result<> outcome;
    for (const auto seed : seeds) {
        RedisNodes nodes;
        nodes.m_spec = spec;
        nodes.m_wait = wait;
        outcome = spec.sentinel.empty() ? nodes.askServer(std::string(seed), standalone)
                                        : nodes.askSentinel(std::string(seed));
        if (outcome && seeds.size() > 1 && spec.sentinel.empty() && !nodes.clustered())
            return fail(Error::Kind::Usage,
                        "several servers must be a cluster's, or Sentinels with sentinel=NAME");
        if (outcome)
            return nodes;
        if (outcome.error().kind != Error::Kind::Unreachable)
            break;
    }
    return std::unexpected(outcome.error());
}

Result<> RedisNodes::askSentinel(const std::string& address)
{
    const auto ask = [&](bool withStoresLogin) -> Result<RedisReply> {
        auto sentinel = m_spec;
        sentinel.servers = address;
        sentinel.database = 0;
        if (!withStoresLogin) {
            sentinel.user = sentinel.password = "";
            sentinel.passwordEnv = m_spec.sentinelPasswordEnv;
        }
        // A frozen one must leave time for the others.
        auto redis = TRY(RedisConnection::open(sentinel, {m_wait.timeout / 4, m_wait.stop}));
        redis.send({"SENTINEL", "get-master-addr-by-name", m_spec.sentinel});
        return redis.receive();
    };
    auto reply = ask(false);
    if (!reply && reply.error().kind == Error::Kind::Denied && m_spec.sentinelPasswordEnv.empty())
        reply = ask(true);
    if (!reply)
        return within("Sentinel " + address, reply.error());
    if (reply->size() != 2)
        return fail(Error::Kind::Usage, "Sentinel {} knows no primary called {}", address,
                    inQuotes(m_spec.sentinel));
    m_primary = joinAddress((*reply)[0].text(), (*reply)[1].text());
    const auto redis = at(m_primary);
    if (!redis)
        return within("its primary " + m_primary, redis.error());
    (*redis)->send({"ROLE"});
    if (const auto role = TRY((*redis)->receiveAny()); !role.isError() && role[0].text() != "master")
        return fail(Error::Kind::Unreachable, "{} is no longer the primary; a failover is under way",
                    m_primary);
    return {};
}

Result<> RedisNodes::askServer(const std::string& address, bool standalone)
{
    auto& redis = *TRY(at(m_primary = address));
    if (standalone)
        return {};
    // A node of a cluster would answer a SCAN with its own keys only, and no error. ACLs may deny either
    // question.
    redis.send({"CLUSTER", "SLOTS"});
    redis.send({"INFO", "server"});
    const auto ranges = TRY(redis.receiveAny()), info = TRY(redis.receiveAny());
    if (info.text().contains("_mode:sentinel"))
        return fail(Error::Kind::Usage, "it is a Sentinel; add sentinel=NAME, with the name of its primary");
    if (ranges.isError())
        return info.text().contains("_mode:cluster") ? std::unexpected(redisError(ranges.text()))
                                                     : Result<>();
    std::int64_t covered = 0;
    for (std::size_t index = 0; index < ranges.size(); ++index) {
        const auto range = ranges[index], node = range[2];
        covered += range[1].number() - range[0].number() + 1;
        m_slots[static_cast<int>(range[1].number())] =
            joinAddress(node[0].text().empty() ? splitAddress(address).first : node[0].text(),
                        fmt::to_string(node[1].number()));
    }
    if (covered < clusterSlots || m_slots.rbegin()->first < clusterSlots - 1)
        return fail(Error::Kind::Unreachable, "the cluster has no node for {}",
                    counted(clusterSlots - covered, "slot"));
    return {};
}

std::vector<StoreSpec> RedisNodes::primaries() const
{
    const auto addresses = m_slots | std::views::values;
    std::vector<StoreSpec> specs;
    for (const auto& address :
         clustered() ? std::set(addresses.begin(), addresses.end()) : std::set{m_primary})
        specs.emplace_back(m_spec).servers = address;
    return specs;
}

Result<RedisConnection*> RedisNodes::holding(std::string_view key)
{
    return at(clustered() ? m_slots.lower_bound(redisSlotOf(key))->second : m_primary);
}

Result<RedisConnection*> RedisNodes::at(const std::string& address)
{
    if (const auto open = m_connections.find(address); open != m_connections.end())
        return &open->second;
    auto server = m_spec;
    server.servers = address;
    auto redis = RedisConnection::open(server, m_wait);
    if (!redis)
        return clustered() ? within("the node " + address, redis.error()) : std::unexpected(redis.error());
    if (address != m_spec.servers)
        redis->nameAs(address);
    return &m_connections.emplace(address, std::move(*redis)).first->second;
}

} // namespace tidemark
