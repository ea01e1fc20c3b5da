#include "core/stores/redis/redis_connection.h"
#include "core/stores/redis/redis_store.h"

#include <deque>

namespace tidemark {

/// A script cannot roll back, so it checks everything, then writes the data, then the offsets. Values
/// stay strings, because Lua's numbers lose digits.
///
/// ARGV has the number of cells, then each cell's field, expected value and replacement, where "" is
/// absent and anything else is "=" and the bytes. Then come the staged key's type and its entries,
/// each after its length. It returns 0, the number of the cell that differs, or -1 for a bad staged key.
constexpr std::string_view writeScript = R"(
local cells = tonumber(ARGV[1])
for i = 1, cells do
  local field = ARGV[3 * i - 1]
  local value
  if field == '' then value = redis.call('GET', KEYS[i]) else value = redis.call('HGET', KEYS[i], field) end
  if (value and '=' .. value or '') ~= ARGV[3 * i] then return i end
end
local staged, kind, first = KEYS[cells + 1], ARGV[3 * cells + 2], 3 * cells + 3
if staged then
  local found = redis.call('TYPE', staged).ok
  if found ~= kind and found ~= 'none' then return -1 end
  for at = first, kind == 'hash' and #ARGV or 0, 3 do
    local count = redis.call('HGET', staged, ARGV[at + 1])
    if count and count ~= '0' and (#count > 18 or not count:match('^-?[1-9]%d*$')) then return -1 end
  end
  while first <= #ARGV do
    local last = first + tonumber(ARGV[first])
    if kind == 'hash' then redis.call('HINCRBY', staged, unpack(ARGV, first + 1, last))
    else redis.call('XADD', staged, '*', unpack(ARGV, first + 1, last)) end
    first = last + 1
  end
end
for _, deleting in ipairs({false, true}) do -- a hash that is emptied on the way would lose its TTL
  for i = 1, cells do
    local key, field, value = KEYS[i], ARGV[3 * i - 1], ARGV[3 * i + 1]
    if deleting ~= (value == '') then
    elseif deleting and field == '' then redis.call('DEL', key)
    elseif deleting then redis.call('HDEL', key, field)
    elseif field ~= '' then redis.call('HSET', key, field, value:sub(2))
    else
      local ttl = redis.call('PTTL', key)
      redis.call('SET', key, value:sub(2))
      if ttl >= 0 then redis.call('PEXPIRE', key, string.format('%d', math.max(ttl, 1))) end
    end
  end
end
return 0
)";

std::vector<WriteResult> RedisStore::swap(std::span<const CellSwap> swaps, const Wait& wait)
{
    return runScript(swaps, {}, wait);
}

std::vector<WriteResult> RedisStore::writeWith(const RedisStaged& staged, std::span<const Change> changes,
                                               const Wait& wait)
{
    const auto swaps = swapsFor(changes);
    if (!swaps)
        return {changes.size(), {Outcome::Refused, swaps.error().message, true}};
    return runScript(*swaps, staged, wait);
}

std::vector<WriteResult> RedisStore::runScript(std::span<const CellSwap> swaps, const RedisStaged& staged,
                                               const Wait& wait) const
{
    const auto count = std::max<std::size_t>(swaps.size(), 1);
    const auto all = [&](Outcome outcome, const Error& why) {
        return std::vector<WriteResult>(count, {outcome, within(spec().place(), why).error().message,
                                                why.kind != Error::Kind::Unreachable});
    };
    auto redis = RedisConnection::open(spec(), wait);
    if (!redis)
        return all(Outcome::Refused, redis.error());

    std::deque<std::string> made;
    const auto keep = [&](std::string text) -> std::string_view {
        return made.emplace_back(std::move(text));
    };
    const auto tagged = [&](const std::optional<std::string>& bytes) {
        return keep(bytes ? "=" + *bytes : "");
    };
    const bool hasData = !staged.entries.empty();
    std::vector<std::string_view> words{"EVAL", writeScript,
                                        keep(fmt::to_string(swaps.size() + (hasData ? 1 : 0)))};
    for (const auto& swap : swaps)
        words.push_back(swap.expected.key);
    if (hasData)
        words.push_back(staged.key);
    words.push_back(keep(fmt::to_string(swaps.size())));
    for (const auto& swap : swaps)
        words.insert(words.end(), {swap.expected.field, tagged(swap.expected.bytes), tagged(swap.bytes)});
    words.emplace_back(staged.counts ? "hash" : "stream");
    for (const auto& entry : staged.entries) {
        words.push_back(keep(fmt::to_string(entry.size())));
        words.insert(words.end(), entry.begin(), entry.end());
    }
    redis->send(words);

    const auto reply = redis->receive();
    if (!reply) // even an error reply may come from halfway through the writes
        return all(Outcome::Unknown, reply.error());
    if (reply->number() < 0)
        return all(Outcome::Refused,
                   {Error::Kind::Refused, fmt::format("{} is not a {}", staged.key,
                                                      staged.counts ? "hash of whole numbers" : "stream")});
    if (reply->number() > 0)
        return conflictAt(std::min<std::size_t>(reply->number(), count) - 1, count);
    return {count, {Outcome::Applied}};
}

} // namespace tidemark
