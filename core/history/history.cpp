#include "core/history/history.h"

#include "core/settings/folders.h"
#include "core/sql/database.h"
#include "core/text/words.h"

#include <QCborStreamReader>
#include <QCborStreamWriter>

namespace tidemark {
namespace {

// Released histories must open for ever: add a step, and never change one.
const std::vector<std::vector<const char*>> historySchema{{
    "CREATE TABLE sources (id INTEGER PRIMARY KEY, cluster_id TEXT NOT NULL, store TEXT NOT NULL, UNIQUE "
    "(cluster_id, store))",
    R"(CREATE TABLE series (
        id INTEGER PRIMARY KEY, source INTEGER NOT NULL, group_name BLOB NOT NULL, topic TEXT NOT NULL,
        partition INTEGER NOT NULL, topic_id TEXT NOT NULL, UNIQUE (source, group_name, topic, partition, topic_id)))",
    "CREATE TABLE frames (source INTEGER, shard INTEGER, at_ms INTEGER, stretch INTEGER, total_lag INTEGER, "
    "figures BLOB)",
    "CREATE INDEX frames_by_shard ON frames (source, shard, at_ms, stretch, total_lag)",
    "CREATE INDEX frames_by_time ON frames (source, at_ms)",
    R"(CREATE TABLE standings (
        source INTEGER, group_name BLOB, topic TEXT, topic_id TEXT, at_ms INTEGER, partitions BLOB,
        PRIMARY KEY (source, group_name, topic)))",
}};

constexpr int shardCount = 32;
constexpr Millis shortestFrameStep = 900ms, longestKept = 30 * 24h;
/// From this age on, one frame is kept for each such step.
constexpr std::array<std::pair<Millis, Millis>, 4> thinning{
    {{2min, 10s}, {30min, 2min}, {6h, 15min}, {48h, 1h}}};

/// Null would break the tables' keys.
QVariant historyBytes(const std::string& text)
{
    return QByteArray(text.c_str(), std::ssize(text));
}

QVariant historyText(const std::string& text)
{
    return text.empty() ? QString("") : qt(text);
}

QByteArray packNumbers(const std::vector<std::int64_t>& numbers)
{
    QByteArray bytes;
    QCborStreamWriter writer(&bytes);
    writer.startArray(numbers.size());
    for (const auto number : numbers)
        writer.append(qint64(number));
    writer.endArray();
    return bytes;
}

std::vector<std::int64_t> unpackNumbers(const QVariant& bytes)
{
    std::vector<std::int64_t> numbers;
    QCborStreamReader reader(bytes.toByteArray());
    for (bool more = reader.isArray() && reader.enterContainer(); more && reader.isInteger();
         more = reader.next())
        numbers.push_back(reader.toInteger());
    return numbers;
}

/// Each series' ID is stored as its distance from the one before, which is mostly one byte.
std::vector<Figures> unpackFigures(const QVariant& bytes)
{
    const auto numbers = unpackNumbers(bytes);
    std::vector<Figures> figures;
    for (std::size_t at = 0; at + 2 < numbers.size(); at += 3)
        figures.push_back(
            {numbers[at] + (figures.empty() ? 0 : figures.back().series), numbers[at + 1], numbers[at + 2]});
    return figures;
}

} // namespace

std::string History::path()
{
    return dataFolder() + "/history.sqlite";
}

int History::shardOf(std::string_view group)
{
    return qChecksum(group) % shardCount;
}

History::History(std::unique_ptr<Database> database, std::int64_t source)
    : m_database(std::move(database)), m_source(source)
{
}

History::~History() = default;

Result<std::unique_ptr<History>> History::open(const std::string& clusterId, const std::string& storeIdentity)
{
    TRY(makePrivateFolder(dataFolder()));
    auto database = TRY(Database::open(path(), historySchema, Database::Durability::Relaxed));
    const Database::Row name{historyText(clusterId), historyText(storeIdentity)};
    const auto find = [&] {
        return database->run("SELECT id FROM sources WHERE cluster_id = ? AND store = ?", name);
    };
    if (TRY(find()).empty())
        TRY(database->run("INSERT OR IGNORE INTO sources VALUES (NULL, ?, ?)", name));
    const auto source = TRY(find()).at(0).at(0).toLongLong();
    return std::make_unique<History>(std::move(database), source);
}

Result<std::vector<TopicStanding>> History::standings()
{
    std::vector<TopicStanding> all;
    for (const auto& row : TRY(m_database->run(
             "SELECT group_name, topic, topic_id, partitions FROM standings WHERE source = ?", {m_source}))) {
        auto& topic =
            all.emplace_back(TopicStanding{row[0].toByteArray().toStdString(),
                                           row[1].toString().toStdString(), row[2].toString().toStdString()});
        const auto numbers = unpackNumbers(row[3]);
        for (std::size_t at = 0; at + 4 < numbers.size(); at += 5) {
            topic.partitions.push_back(
                {static_cast<PartitionId>(numbers[at]), numbers[at + 1],
                 numbers[at + 2] < 0 ? std::nullopt : std::optional(Timestamp(Millis(numbers[at + 2]))),
                 Millis(numbers[at + 3]), numbers[at + 4] != 0});
        }
    }
    return all;
}

Result<> History::saveStandings(std::span<const TopicStanding> standings, Timestamp now)
{
    return m_database->transaction([&] {
        return m_database->runMany(
            "INSERT OR REPLACE INTO standings VALUES (?, ?, ?, ?, ?, ?)", standings.size(),
            [&](std::size_t index) {
                const auto& topic = standings[index];
                std::vector<std::int64_t> numbers;
                for (const auto& [partition, offset, waitingSince, longestWait, fromOldTopic] :
                     topic.partitions)
                    numbers.insert(numbers.end(),
                                   {partition, offset, waitingSince ? sqlTime(*waitingSince) : -1,
                                    longestWait.count(), fromOldTopic ? 1 : 0});
                return Database::Row{m_source,
                                     historyBytes(topic.group),
                                     historyText(topic.topic),
                                     historyText(topic.topicId),
                                     sqlTime(now),
                                     packNumbers(numbers)};
            });
    });
}

Result<std::map<SeriesName, std::int64_t>> History::series()
{
    std::map<SeriesName, std::int64_t> ids;
    for (const auto& row : TRY(m_database->run(
             "SELECT group_name, topic, partition, topic_id, id FROM series WHERE source = ?", {m_source})))
        ids[{{row[0].toByteArray().toStdString(), row[1].toString().toStdString(), row[2].toInt()},
             row[3].toString().toStdString()}] = row[4].toLongLong();
    return ids;
}

Result<> History::addSeries(std::span<const SeriesName> names)
{
    return m_database->transaction([&] {
        return m_database->runMany("INSERT OR IGNORE INTO series VALUES (NULL, ?, ?, ?, ?, ?)", names.size(),
                                   [&](std::size_t index) {
                                       const auto& [key, topicId] = names[index];
                                       return Database::Row{m_source, historyBytes(key.group),
                                                            historyText(key.topic), key.partition,
                                                            historyText(topicId)};
                                   });
    });
}

Result<> History::addFrame(const HistoryFrame& frame)
{
    return m_database->transaction([&]() -> Result<> {
        const auto latest = TRY(m_database->run(
            "SELECT at_ms, stretch FROM frames WHERE source = ? ORDER BY at_ms DESC LIMIT 1", {m_source}));
        const auto step =
            latest.empty() ? Millis::max() : Millis(sqlTime(frame.at) - latest[0][0].toLongLong());
        if (std::chrono::abs(step) < shortestFrameStep)
            return {};
        // A stretch is a run of frames with no sleep, restart or outage between them.
        const auto stretch = step > 0ms && step <= longestFrameStep && !frame.afterGap
                                 ? latest[0][1]
                                 : QVariant(sqlTime(frame.at));
        auto shard = frame.shards.begin();
        return m_database->runMany(
            "INSERT INTO frames VALUES (?, ?, ?, ?, ?, ?)", frame.shards.size(), [&](std::size_t) {
                std::vector<std::int64_t> numbers;
                qint64 total = 0;
                for (std::int64_t previous = 0; const auto& [series, lag, position] : shard->second) {
                    numbers.insert(numbers.end(), {series - std::exchange(previous, series), lag, position});
                    total += lag;
                }
                return Database::Row{m_source, shard++->first, sqlTime(frame.at),
                                     stretch,  total,          packNumbers(numbers)};
            });
    });
}

Result<std::vector<HistoryFrame>> History::latestFrames(int count)
{
    std::vector<HistoryFrame> frames;
    QVariant stretch;
    for (const auto& row : TRY(m_database->run(
             "SELECT at_ms, shard, figures, stretch FROM frames WHERE source = ? AND at_ms IN "
             "(SELECT DISTINCT at_ms FROM frames WHERE source = ? ORDER BY at_ms DESC LIMIT ?) ORDER BY "
             "at_ms",
             {m_source, m_source, count}))) {
        if (const Timestamp at{Millis(row[0].toLongLong())}; frames.empty() || frames.back().at != at)
            frames.push_back({at, {}, std::exchange(stretch, row[3]) != row[3]});
        frames.back().shards[row[1].toInt()] = unpackFigures(row[2]);
    }
    return frames;
}

Result<> History::thin(Timestamp now)
{
    return m_database->transaction([&]() -> Result<> {
        for (const auto& [age, step] : thinning) {
            TRY(m_database->run(
                "DELETE FROM frames WHERE rowid IN (SELECT id FROM (SELECT rowid AS id, row_number() OVER "
                "(PARTITION BY shard, stretch, at_ms / ? ORDER BY total_lag DESC) AS place FROM frames "
                "INDEXED BY frames_by_shard "
                "WHERE source = ? AND at_ms < ?) WHERE place > 1)",
                {qint64(step.count()), m_source, sqlTime(now - age)}));
        }
        // Of every source: one that is no longer watched must not stay for ever.
        TRY(m_database->run("DELETE FROM frames WHERE source IN (SELECT id FROM sources) AND at_ms < ?",
                            {sqlTime(now - longestKept)}));
        TRY(m_database->run("DELETE FROM standings WHERE at_ms < ?", {sqlTime(now - longestKept)}));
        return {};
    });
}

Result<Chart> History::chart(const OffsetKey& scope, const ByName<std::string>& topicIds)
{
    std::set<std::int64_t> wanted;
    for (const auto& row : TRY(m_database->run(
             "SELECT id, topic, topic_id FROM series WHERE source = ? AND group_name = ? AND partition = ?",
             {m_source, historyBytes(scope.group), scope.partition}))) {
        const auto topic = row[1].toString().toStdString();
        const auto id = topicIds.find(topic);
        if ((scope.topic.empty() || scope.topic == topic) && id != topicIds.end() &&
            id->second == row[2].toString().toStdString())
            wanted.insert(row[0].toLongLong());
    }
    std::vector<LagTotalAt> totals;
    for (const auto& row : TRY(m_database->run(
             "SELECT at_ms, stretch, figures FROM frames WHERE source = ? AND shard = ? ORDER BY at_ms",
             {m_source, shardOf(scope.group)}))) {
        auto& total =
            totals.emplace_back(LagTotalAt{Timestamp(Millis(row[0].toLongLong())), row[1].toLongLong()});
        for (const auto& figures : unpackFigures(row[2])) {
            if (wanted.contains(figures.series)) {
                ++total.series;
                total.lag += figures.lag;
                total.position += figures.position;
            }
        }
    }
    return chartOf(totals);
}

} // namespace tidemark
