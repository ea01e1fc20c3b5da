#include "core/stores/redis/redis_store.h"
#include "core/text/words.h"

#include <deque>
#include <ranges>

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

static void sendScript(RedisConnection& redis, std::span<const CellSwap> swaps, const RedisStaged& staged)
{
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
    redis.send(words);
}

std::vector<WriteResult> RedisStore::swap(std::span<const CellSwap> swaps, const Wait& wait)
{
    return runScripts(swaps, {}, wait);
}

std::vector<WriteResult> RedisStore::writeWith(const RedisStaged& staged, std::span<const Change> changes,
                                               const Wait& wait)
{
    return writeBy([&](std::span<const CellSwap> swaps) { return runScripts(swaps, staged, wait); }, changes,
                   wait);
}

static std::size_t slotsAmong(std::span<const CellSwap> swaps)
{
    const auto each =
        swaps | std::views::transform([](const CellSwap& swap) { return redisSlotOf(swap.expected.key); });
    return std::set(each.begin(), each.end()).size();
}

std::string RedisStore::whyNotAtomic(std::span<const Change> changes, const Wait& wait) const
{
    const auto count = slotsAmong(roughSwaps(changes));
    if (const auto nodes = count > 1 ? RedisNodes::open(spec(), wait) : cancelled();
        !nodes || !nodes->clustered())
        return {};
    return fmt::format(
        "These keys are in {} of a Redis Cluster, each written by itself, so this edit can succeed in part.",
        counted(static_cast<std::int64_t>(count), "slot"));
}

Result<bool> RedisStore::sharesSlot(std::string_view key, std::span<const OffsetKey> offsets,
                                    const Wait& wait) const
{
    const auto nodes = RedisNodes::open(spec(), wait);
    if (!nodes)
        return within(spec().place(), nodes.error());
    return !nodes->clustered() || std::ranges::all_of(offsets, [&](const OffsetKey& offset) {
        return redisSlotOf(spec().layout.key.render({offset.group, offset.topic, offset.partition})) ==
               redisSlotOf(key);
    });
}

std::vector<WriteResult> RedisStore::runScripts(std::span<const CellSwap> swaps, const RedisStaged& staged,
                                                const Wait& wait)
{
    const auto resultOf = [&](Outcome outcome, const Error& why) {
        return WriteResult{outcome, within(spec().place(), why).error().message,
                           why.kind != Error::Kind::Unreachable};
    };
    struct Script {
        RedisConnection* node = nullptr;
        std::vector<std::size_t> places;
        std::vector<CellSwap> swaps;
    };
    std::map<int, Script> scripts; // by slot
    auto nodes = takeNodes(wait);
    const auto count = std::max<std::size_t>(swaps.size(), 1);
    for (std::size_t index = 0; index < count; ++index) {
        const auto& key = swaps.empty() ? staged.key : swaps[index].expected.key;
        const auto node = nodes ? nodes->holding(key) : std::unexpected(nodes.error());
        if (!node)
            return {count, resultOf(Outcome::Refused, node.error())};
        auto& script = scripts[nodes->clustered() ? redisSlotOf(key) : 0];
        script.node = *node;
        script.places.push_back(index);
        if (!swaps.empty())
            script.swaps.push_back(swaps[index]);
    }
    if (scripts.size() > 1) { // no script can check another slot's keys
        std::vector<Cell> cells;
        for (const auto& swap : swaps)
            cells.push_back({swap.expected.key, swap.expected.field});
        if (const auto loaded = load(cells, wait); !loaded)
            return {count, resultOf(Outcome::Refused, loaded.error())};
        for (std::size_t index = 0; index < count; ++index) {
            if (cells[index].bytes != swaps[index].expected.bytes)
                return conflictAt(index, count);
        }
    }

    for (const auto& script : scripts | std::views::values)
        sendScript(*script.node, script.swaps, staged);
    std::vector<WriteResult> results(count);
    std::map<RedisConnection*, Error> lost;
    for (const auto& [node, places, own] : scripts | std::views::values) {
        const auto reply = lost.contains(node) ? std::unexpected(lost.at(node)) : node->receiveAny();
        std::vector<WriteResult> outcomes(places.size(), {Outcome::Applied});
        if (!reply || reply->isError()) // even an error reply may come from halfway through the writes
            std::ranges::fill(outcomes, resultOf(Outcome::Unknown, reply ? redisError(reply->text())
                                                                         : lost[node] = reply.error()));
        else if (reply->number() < 0)
            std::ranges::fill(outcomes,
                              resultOf(Outcome::Refused,
                                       {Error::Kind::Refused,
                                        fmt::format("{} is not a {}", staged.key,
                                                    staged.counts ? "hash of whole numbers" : "stream")}));
        else if (reply->number() > 0)
            outcomes = conflictAt(std::min<std::size_t>(reply->number(), places.size()) - 1, places.size());
        for (std::size_t index = 0; index < places.size(); ++index)
            results[places[index]] = outcomes[index];
    }
    if (std::ranges::count(results, Outcome::Unknown, &WriteResult::outcome) == 0)
        giveBack(std::move(*nodes));
    return results;
}

} // namespace tidemark
