#include "core/stores/redis/redis_store.h"

#include "core/stores/redis/redis_connection.h"
#include "core/text/words.h"

#include <ranges>

namespace tidemark {
namespace {

/// Keys a SCAN visits: few round trips on a VPN, yet Redis is held for only milliseconds.
constexpr std::string_view scanCount = "10000";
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

/// Loads, one command each, the cells that have no value yet. Unlike MGET, that tells a missing key
/// from one of another type.
Result<> loadRemaining(RedisConnection& redis, std::span<Cell> cells)
{
    std::vector<Cell*> asked;
    for (auto& cell : cells) {
        if (cell.bytes)
            continue;
        asked.push_back(&cell);
        if (cell.field.empty())
            redis.send({"GET", cell.key});
        else
            redis.send({"HGET", cell.key, cell.field});
    }
    for (auto* cell : asked) {
        const auto reply = TRY(redis.receiveAny());
        if (reply.isError() && !reply.text().starts_with("WRONGTYPE"))
            return std::unexpected(redisError(reply.text()));
        if (reply.isError())
            cell->error = wrongType;
        else if (!reply.isNil())
            cell->bytes = reply.text();
    }
    return {};
}

/// The next SCAN leaves before a page is looked at, and a page's MGET rides with the SCAN after that.
Result<> scanKeys(RedisConnection& redis, const NameTemplate& key, std::span<const Names> wanted,
                  const Names& common, bool withValues, const CellSink& sink)
{
    const auto pattern = key.glob(common);
    const auto scanFrom = [&](std::string_view cursor) {
        redis.send({"SCAN", cursor, "MATCH", pattern, "COUNT", scanCount});
    };
    std::vector<Cell> cells;
    const auto finishPage = [&]() -> Result<> {
        if (withValues)
            TRY(receiveGet(redis, cells));
        sink(std::exchange(cells, {}));
        return {};
    };
    scanFrom("0");
    for (bool more = true; more;) {
        const auto page = TRY(redis.receive());
        const auto cursor = page[0].text();
        more = !cursor.empty() && cursor != "0";
        if (more)
            scanFrom(cursor);
        TRY(finishPage());
        cells.reserve(page[1].size());
        for (std::size_t index = 0; index < page[1].size(); ++index) {
            const auto name = page[1][index].text();
            if (std::ranges::any_of(wanted, [&](const Names& names) { return key.matches(name, names); }))
                cells.push_back({std::string(name)});
        }
        if (withValues)
            sendGet(redis, cells);
    }
    return finishPage();
}

/// HSCAN and not HGETALL: a pattern such as {group} also matches other people's huge hashes.
Result<std::vector<Cell>> scanFields(RedisConnection& redis, std::span<const Cell> hashes,
                                     const NameTemplate& field, const Names& common)
{
    const auto pattern = field.glob(common);
    std::vector<Cell> cells;
    std::vector<std::pair<std::string_view, std::string>> open;
    for (const auto& hash : hashes)
        open.emplace_back(hash.key, "0");
    while (!open.empty()) {
        for (const auto& [key, cursor] : open)
            redis.send({"HSCAN", key, cursor, "MATCH", pattern, "COUNT", scanCount});
        for (const auto key : std::exchange(open, {}) | std::views::keys) {
            const auto page = TRY(redis.receiveAny());
            if (page.isError() && !page.text().starts_with("WRONGTYPE"))
                return std::unexpected(redisError(page.text()));
            if (page.isError())
                cells.push_back({.key = std::string(key), .error = std::string(wrongType)});
            else if (page[0].text() != "0")
                open.emplace_back(key, page[0].text());
            for (std::size_t index = 0; index + 1 < page[1].size(); index += 2) {
                if (field.matches(page[1][index].text(), common))
                    cells.push_back({std::string(key), std::string(page[1][index].text()),
                                     std::string(page[1][index + 1].text())});
            }
        }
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
    auto redis = TRY(RedisConnection::open(spec(), wait));
    std::vector<Cell> cells;
    if (layout.key.isComplete(wanted.front())) {
        for (const auto& names : wanted)
            cells.push_back({layout.key.render(names)});
    } else {
        // A node of a cluster would answer with its own keys only, and no error.
        redis.send({"INFO", "cluster"});
        if (TRY(redis.receiveAny()).text().contains("cluster_enabled:1"))
            return std::unexpected(redisError("MOVED"));
        TRY(scanKeys(redis, layout.key, wanted, common, layout.field.empty(), [&](std::vector<Cell> page) {
            const auto unloaded =
                std::ranges::partition(page, [](const Cell& cell) { return cell.bytes.has_value(); });
            std::ranges::move(unloaded, std::back_inserter(cells));
            page.erase(unloaded.begin(), unloaded.end());
            sink(std::move(page));
        }));
    }
    if (layout.field.empty())
        TRY(loadRemaining(redis, cells));
    else
        cells = TRY(scanFields(redis, cells, layout.field, common));
    sink(std::move(cells));
    return {};
}

Result<> RedisStore::load(std::span<Cell> cells, const Wait& wait)
{
    auto redis = TRY(RedisConnection::open(spec(), wait));
    return loadRemaining(redis, cells);
}

} // namespace tidemark
