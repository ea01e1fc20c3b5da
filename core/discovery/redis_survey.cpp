#include "core/discovery/sampler.h"
#include "core/discovery/survey.h"
#include "core/stores/redis/redis_nodes.h"
#include "core/text/words.h"

#include <QRegularExpression>

#include <deque>

namespace tidemark {
namespace {

/// Redis buffers the replies to a round, so a round is bounded in bytes too.
constexpr std::int64_t largestSampledValue = 1 << 20, bytesPerRound = 8 << 20;
constexpr std::size_t hashesPerRound = 500;

/// Each database with its number of keys, where Redis will say.
Result<std::map<int, std::optional<std::int64_t>>> databasesOf(const StoreSpec& server, const Wait& wait)
{
    auto redis = TRY(RedisConnection::open(server, wait));
    redis.send({"INFO", "keyspace"});
    const auto info = TRY(redis.receiveAny());
    std::map<int, std::optional<std::int64_t>> databases;
    static const QRegularExpression line(R"(db(\d+):keys=(\d+))");
    for (const auto& match : line.globalMatch(qt(info.text())))
        databases[match.captured(1).toInt()] = match.captured(2).toLongLong();
    for (int database = 0; info.isError() && database < 256; ++database) {
        redis.send({"SELECT", fmt::to_string(database)});
        if (TRY(redis.receiveAny()).isError() && database > 0)
            break;
        databases[database];
    }
    if (!server.path.empty())
        return std::map{std::pair(server.database, databases[server.database])};
    return databases;
}

class DatabaseSurvey {
public:
    DatabaseSurvey(RedisConnection redis, int database, Survey& survey, KeySampler& sampler)
        : m_redis(std::move(redis)), m_database(database), m_survey(survey), m_sampler(sampler)
    {
    }

    Result<> look(std::vector<std::string_view> keys)
    {
        while (!keys.empty()) {
            std::vector<std::string_view> now;
            std::erase_if(keys, [&](std::string_view key) {
                const auto advice = m_sampler.advise(key);
                if (advice == KeySampler::Advice::Look)
                    now.push_back(key);
                return advice != KeySampler::Advice::Later;
            });
            TRY(lookAt(now));
        }
        return {};
    }

    std::int64_t denied() const { return m_denied; }

private:
    Result<> lookAt(std::span<const std::string_view> keys)
    {
        for (const auto key : keys)
            m_redis.send({"STRLEN", key});
        std::vector<std::vector<std::string_view>> strings(1);
        std::deque<std::pair<std::string_view, std::string>> hashes;
        for (std::int64_t bytes = 0; const auto key : keys) {
            const auto length = TRY(m_redis.receiveAny());
            if (length.text().starts_with("WRONGTYPE")) {
                hashes.emplace_back(key, "0");
            } else if (length.isError() || length.number() > largestSampledValue) {
                m_denied += length.isError() ? 1 : 0;
                m_sampler.learn(key, false, 0);
            } else {
                bytes += length.number();
                if (bytes > bytesPerRound) {
                    strings.emplace_back();
                    bytes = length.number();
                }
                strings.back().push_back(key);
            }
        }
        for (const auto& round : strings)
            TRY(lookAtStrings(round));
        return lookAtHashes(hashes);
    }

    Result<> lookAtStrings(std::span<const std::string_view> keys)
    {
        for (const auto key : keys)
            m_redis.send({"GET", key});
        for (const auto key : keys) {
            const auto value = TRY(m_redis.receiveAny());
            m_sampler.learn(key, m_survey.add(m_database, {std::string(key), {}, std::string(value.text())}),
                            std::ssize(value.text()));
        }
        return {};
    }

    /// A hash is read on only while its pages hold offsets.
    Result<> lookAtHashes(std::deque<std::pair<std::string_view, std::string>>& open)
    {
        while (!open.empty()) {
            const auto count = std::min(open.size(), hashesPerRound);
            for (std::size_t index = 0; index < count; ++index)
                m_redis.send({"HSCAN", open[index].first, open[index].second, "COUNT",
                              open[index].second == "0" ? "100" : "2000"});
            for (std::size_t index = 0; index < count; ++index, open.pop_front()) {
                const auto [key, cursor] = open.front();
                const auto page = TRY(m_redis.receiveAny());
                const auto [plausible, bytes] = addFields(key, page[1]);
                if (cursor == "0")
                    m_sampler.learn(key, plausible, bytes);
                // A list of partitions that names no topic shows what it is only when whole.
                const bool mayBePartitions =
                    page[1].size() > 0 && parseNumber<PartitionId>(page[1][0].text()).value_or(INT32_MAX) <
                                              m_survey.topics().mostPartitions();
                if ((plausible || mayBePartitions) && page[0].text() != "0" && !m_survey.full())
                    open.emplace_back(key, page[0].text());
            }
        }
        return {};
    }

    std::pair<bool, std::int64_t> addFields(std::string_view key, RedisValue fields)
    {
        // Beside a field called "offset", fields such as "count" are not.
        const auto isWord = [&](std::string_view field) {
            return std::ranges::none_of(field, isDigit) && m_survey.topics().findIn(field).empty();
        };
        bool hasOffsetField = false, plausible = false;
        for (std::size_t index = 0; index + 1 < fields.size(); index += 2)
            hasOffsetField |= speaksOfOffsets(fields[index].text()) && isWord(fields[index].text());
        std::int64_t bytes = 0;
        for (std::size_t index = 0; index + 1 < fields.size(); index += 2) {
            const auto field = fields[index].text(), value = fields[index + 1].text();
            bytes += std::ssize(field) + std::ssize(value);
            if (!hasOffsetField || speaksOfOffsets(field) || !isWord(field))
                plausible |=
                    m_survey.add(m_database, {std::string(key), std::string(field), std::string(value)});
        }
        return {plausible, bytes};
    }

    RedisConnection m_redis;
    int m_database;
    Survey& m_survey;
    KeySampler& m_sampler;
    std::int64_t m_denied = 0;
};

} // namespace

Result<> surveyRedis(const StoreSpec& address, Survey& survey, Discovery& found, const Wait& wait,
                     const DiscoveryProgress& progress)
{
    std::vector<StoreSpec> places;
    std::optional<std::int64_t> total = 0;
    for (auto server : TRY(RedisNodes::open(address, wait)).primaries()) {
        for (const auto& [database, keys] : TRY(databasesOf(server, wait))) {
            server.database = database;
            places.push_back(server);
            total = total && keys ? std::optional(*total + *keys) : std::nullopt;
        }
    }
    std::int64_t unsampled = 0, denied = 0;
    for (const auto& place : places) {
        KeySampler sampler(survey.topics());
        // Its own connection, so that Redis finds the next page while this one is looked at.
        auto scanner = TRY(RedisConnection::open(place, wait));
        DatabaseSurvey database(TRY(RedisConnection::open(place, wait)), place.database, survey, sampler);
        TRY(scanner.scan("*", [&](RedisValue page) -> Result<> {
            std::vector<std::string_view> keys(page.size());
            for (std::size_t index = 0; index < keys.size(); ++index)
                keys[index] = page[index].text();
            progress(found.visited += std::ssize(keys), total);
            return wait.stopped() ? cancelled() : database.look(std::move(keys));
        }));
        unsampled += sampler.unsampled();
        denied += database.denied();
    }
    if (unsampled > 0)
        found.notes.push_back(fmt::format("The values of {} were not looked at. To look harder at them, give "
                                          "their pattern as a store string.",
                                          counted(unsampled, "unpromising key")));
    if (denied > 0)
        found.notes.push_back(fmt::format("This user may not read {}.", counted(denied, "key")));
    found.whole = denied == 0;
    return {};
}

} // namespace tidemark
