#include "core/stores/redis/redis_store.h"

#include "core/text/words.h"

#include <ranges>

namespace tidemark {
namespace {

constexpr std::string_view wrongType = "the key holds another type of value";

void sendGet(RedisConnection& redis, std::span<const Cell> cells)
{
    std::vector<std::string_view> command{"MGET"};
    for (const auto& cell : cells)
        command.push_back(cell.key);
    if (!cells.empty())
        redis.send(command);
}

Result<> receiveGet(RedisConnection& redis, std::span<Cell> cells)
{
    if (cells.empty())
        return {};
    const auto values = TRY(redis.receive());
    for (std::size_t index = 0; index < cells.size(); ++index) {
        if (!values[index].isNil())
            cells[index].bytes = values[index].text();
    }
    return {};
}

using CellTask = std::function<Result<>(RedisConnection&, Cell&)>;

/// Sends a command for each cell to its node, then takes the replies.
Result<> pipeline(RedisNodes& nodes, std::span<Cell> cells, const CellTask& send, const CellTask& receive)
{
    std::vector<RedisConnection*> asked;
    for (auto& cell : cells)
        TRY(send(*asked.emplace_back(TRY(nodes.holding(cell.key))), cell));
    for (auto* redis : asked)
        redis->flush();
    for (std::size_t index = 0; index < cells.size(); ++index)
        TRY(receive(*asked[index], cells[index]));
    return {};
}

/// Nothing, with the cell's error set, for a key of another type.
Result<std::optional<RedisReply>> replyFor(RedisConnection& redis, Cell& cell)
{
    auto reply = TRY(redis.receiveAny());
    if (!reply.isError())
        return reply;
    if (!reply.text().starts_with("WRONGTYPE"))
        return std::unexpected(redisError(reply.text()));
    cell.error = wrongType;
    return std::nullopt;
}

/// One command each. Unlike MGET, that tells a missing key from one of another type.
Result<> loadEach(RedisNodes& nodes, std::span<Cell> cells)
{
    const auto send = [](RedisConnection& redis, const Cell& cell) {
        cell.field.empty() ? redis.send({"GET", cell.key}) : redis.send({"HGET", cell.key, cell.field});
        return Result<>();
    };
    return pipeline(nodes, cells, send, [](RedisConnection& redis, Cell& cell) -> Result<> {
        if (const auto reply = TRY(replyFor(redis, cell)); reply && !reply->isNil())
            cell.bytes = reply->text();
        return {};
    });
}

/// Redis works on the next SCAN and this page's MGET while the sink takes the page before.
Result<> scanKeys(RedisConnection& redis, const NameTemplate& key, std::span<const Names> wanted,
                  const Names& common, bool withValues, const CellSink& sink)
{
    std::vector<Cell> cells;
    const auto finishPage = [&](std::vector<Cell> page) -> Result<> {
        if (withValues)
            TRY(receiveGet(redis, page));
        sink(std::move(page));
        return {};
    };
    TRY(redis.scan(key.glob(common), [&](RedisValue page) -> Result<> {
        auto earlier = std::exchange(cells, {});
        cells.reserve(page.size());
        for (std::size_t index = 0; index < page.size(); ++index) {
            const auto name = page[index].text();
            if (std::ranges::any_of(wanted, [&](const Names& names) { return key.matches(name, names); }))
                cells.push_back({std::string(name)});
        }
        if (withValues)
            sendGet(redis, cells);
        redis.flush();
        return finishPage(std::move(earlier));
    }));
    return finishPage(std::move(cells));
}

/// HSCAN and not HGETALL: a pattern such as {group} also matches other people's huge hashes.
Result<std::vector<Cell>> scanFields(RedisNodes& nodes, std::vector<Cell> hashes, const NameTemplate& field,
                                     const Names& common)
{
    const auto pattern = field.glob(common);
    std::vector<Cell> cells;
    // A hash's cell holds its cursor meanwhile.
    const auto send = [&](RedisConnection& redis, const Cell& hash) {
        redis.send({"HSCAN", hash.key, hash.bytes.value_or("0"), "MATCH", pattern, "COUNT",
                    RedisConnection::scanCount});
        return Result<>();
    };
    const auto receive = [&](RedisConnection& redis, Cell& hash) -> Result<> {
        const auto page = TRY(replyFor(redis, hash));
        if (!page)
            cells.push_back({.key = hash.key, .error = hash.error});
        hash.bytes = page ? (*page)[0].text() : "0";
        const auto fields = page ? (*page)[1] : RedisValue(nullptr);
        for (std::size_t index = 0; index + 1 < fields.size(); index += 2) {
            if (field.matches(fields[index].text(), common))
                cells.push_back(
                    {hash.key, std::string(fields[index].text()), std::string(fields[index + 1].text())});
        }
        return {};
    };
    while (!hashes.empty()) {
        TRY(pipeline(nodes, hashes, send, receive));
        std::erase_if(hashes, [](const Cell& hash) { return hash.bytes == "0"; });
    }
    return cells;
}

} // namespace

Result<ClosedPlaces> RedisStore::scan(std::span<const Names> wanted, const CellSink& sink, const Wait& wait)
{
    Names common = wanted.front();
    for (const auto& names : wanted) {
        common.group = names.group == common.group ? common.group : "";
        common.topic = names.topic == common.topic ? common.topic : "";
    }
    const auto& layout = spec().layout;
    auto nodes = TRY(RedisNodes::open(spec(), wait));
    std::vector<Cell> cells;
    const auto takePage = [&](std::vector<Cell> page) {
        const auto unloaded =
            std::ranges::partition(page, [](const Cell& cell) { return cell.bytes.has_value(); });
        std::ranges::move(unloaded, std::back_inserter(cells));
        page.erase(unloaded.begin(), unloaded.end());
        sink(std::move(page));
    };
    if (layout.key.isComplete(wanted.front())) {
        for (const auto& names : wanted)
            cells.push_back({layout.key.render(names)});
    } else {
        for (const auto& primary : nodes.primaries())
            TRY(scanKeys(*TRY(nodes.at(primary.servers)), layout.key, wanted, common,
                         layout.field.empty() && !nodes.clustered(), takePage));
    }
    if (layout.field.empty())
        TRY(loadEach(nodes, cells));
    else
        cells = TRY(scanFields(nodes, std::move(cells), layout.field, common));
    sink(std::move(cells));
    return {};
}

Result<> RedisStore::load(std::span<Cell> cells, const Wait& wait)
{
    auto nodes = TRY(takeNodes(wait));
    TRY(loadEach(nodes, cells));
    giveBack(std::move(nodes));
    return {};
}

/// A job can commit many times a second, and connecting takes up to four round trips. No server drops a
/// connection for idleness within a second.
Result<RedisNodes> RedisStore::takeNodes(const Wait& wait)
{
    if (auto idle = std::exchange(m_idleNodes, {}); idle && idle->age() < 1s)
        return std::move(*idle);
    return RedisNodes::open(spec(), wait, m_standalone);
}

/// A cluster or a Sentinel is asked afresh each time, in case the primary has changed.
void RedisStore::giveBack(RedisNodes nodes)
{
    m_standalone = !nodes.clustered();
    if (m_dedicated && m_standalone && spec().sentinel.empty())
        m_idleNodes = std::move(nodes);
}

} // namespace tidemark
