#include "core/health/alerts.h"
#include "core/health/rules.h"
#include "core/history/history.h"
#include "core/settings/folders.h"
#include "core/sql/database.h"
#include "tests/support/suite.h"

using namespace tidemark;

class HealthTest : public QObject {
    Q_OBJECT

    /// The offset and the end after some seconds.
    using Story = std::function<std::pair<Offset, Offset>(int)>;
    static constexpr Timestamp began{Millis(1'700'000'000'000)};

    /// The statuses in turn, each with the second at which it began, looking every five seconds.
    static QString statuses(const Story& story, int seconds, std::optional<bool> members = {})
    {
        Trend trend;
        QStringList changes;
        std::optional<Status> last;
        for (int second = 0; second <= seconds; second += 5) {
            const auto [offset, end] = story(second);
            const Sample sample{began + second * 1s, offset, 0, end, members};
            trend.add(sample);
            if (const auto status = judge(trend, sample, {}).status; std::exchange(last, status) != status)
                changes << QString("%1@%2").arg(qt(nameOf(status))).arg(second);
        }
        return changes.join(' ');
    }

private slots:
    void anHourLongStallDoesNotHideTheNext()
    {
        const auto story = [](int t) { return std::pair(t < 3600 ? 7 : 8, 100 + t); };
        QCOMPARE(statuses(story, 5000), "too-early@0 stalled@95 too-early@3600 stalled@4145");
    }

    void judgesATableOfHistories()
    {
        const std::vector<std::tuple<const char*, Story, QString>> table{
            {"idle and caught up", [](int) { return std::pair(100, 100); }, "ok@0"},
            {"keeping pace", [](int t) { return std::pair(100 * t, 100 * t + 50); }, "too-early@0 ok@15"},
            {"a large lag that holds steady", [](int t) { return std::pair(100 * t, 100 * t + 90'000); },
             "too-early@0 ok@15"},
            {"one commit a minute", [](int t) { return std::pair(100 * (t / 60 * 60), 100 * t + 20); },
             "too-early@0 ok@120"},
            {"one commit a minute, and then none",
             [](int t) { return std::pair(100 * std::min(t / 60 * 60, 240), 100 * t + 20); },
             "too-early@0 ok@120 stalled@425"},
            {"never moves", [](int t) { return std::pair(7, 100 + t); }, "too-early@0 stalled@95"},
            {"quick commits that cease",
             [](int t) { return std::pair(100 * std::min(t, 100), 100 * t + 50); },
             "too-early@0 ok@15 stalled@135"},
            {"one record after a long idle",
             [](int t) { return std::pair(t < 330 ? 9 : 10, t < 300 ? 9 : 10); }, "ok@0"},
            {"slower than its topic", [](int t) { return std::pair(50 * t, 100 * t + 5000); },
             "too-early@0 falling-behind@15"},
            {"only a little slower", [](int t) { return std::pair(97 * t, 100 * t + 5000); },
             "too-early@0 ok@15 falling-behind@55"},
            {"draining a backlog",
             [](int t) { return std::pair(std::min(200 * t, 100 * t + 10'000), 100 * t + 10'000); },
             "too-early@0 catching-up@15 ok@90"},
            {"rewound", [](int t) { return std::pair(t < 50 ? 90'000 : 200 * t, 90'000); },
             "ok@0 rewound@50 catching-up@170 ok@450"},
        };
        for (const auto& [name, story, expected] : table)
            QCOMPARE(name + (": " + statuses(story, 600)), name + (": " + expected));
    }

    void membersTellStoppedFromStalled()
    {
        const Story frozen = [](int) { return std::pair(7, 100); };
        QCOMPARE(statuses(frozen, 200, true), "too-early@0 stalled@95");
        QCOMPARE(statuses(frozen, 200, false), "too-early@0 stopped@95");
        // A job on assign() never has members.
        QCOMPARE(statuses([](int t) { return std::pair(t / 60 * 60, t + 1); }, 600, false),
                 "too-early@0 ok@120");
    }

    void givesTheTimeToCatchUpAndIgnoresMarkers()
    {
        Trend trend;
        Sample sample;
        for (int second = 0; second <= 20; second += 5)
            trend.add(sample = {began + second * 1s, 300 * second, 0, 100 * second + 20'000});
        QCOMPARE(judge(trend, sample, {}).untilCaughtUp, 80s);
        trend.add(sample = {began + 1h, 22'000, 0, 22'001, {}, true});
        trend.add(sample = {began + 2h, 22'000, 0, 22'001, {}, true});
        QCOMPARE(judge(trend, sample, {}).status, Status::Ok);
    }

    void aSleepSaysNothingOfAJobThatMoved()
    {
        Trend moved, still;
        for (const auto at : {began, began + 8h}) {
            moved.add({at, at == began ? 5 : 900, 0, 1000});
            still.add({at, 5, 0, 1000});
        }
        QCOMPARE(judge(moved, {began + 8h, 900, 0, 1000}, {}).status, Status::TooEarly);
        QCOMPARE(judge(still, {began + 8h, 5, 0, 1000}, {}).waiting, 8h);
    }

    void anIncidentAlertsOnce()
    {
        Incidents incidents;
        QString alerts;
        const std::vector<std::pair<int, Status>> looks{
            {0, Status::Ok},        {5, Status::Stalled},   {10, Status::Ok},  {15, Status::FallingBehind},
            {200, Status::Unknown}, {205, Status::Stalled}, {300, Status::Ok}, {305, Status::Stopped}};
        for (const auto& [second, status] : looks) {
            Snapshot snapshot;
            snapshot.readAt = began + second * 1s;
            snapshot.reading.groups = {{.name = "g",
                                        .topics{{"t",
                                                 {{0, {5}, 0, 9, State::Ok}},
                                                 {{.status = status, .consumed = 1, .produced = 2}}}}}};
            alerts += QString::number(incidents.update(snapshot, {}).size());
        }
        QCOMPARE(alerts, "01000001");
    }

    void thinningKeepsPeaksAndGaps()
    {
        const auto history = History::open("c", "thinned").value();
        const SeriesName name{{"g", "t", -1}, "id"};
        QVERIFY(history->addSeries({&name, 1}));
        const auto id = history->series().value().at(name);
        for (int minute = 0; minute < 600; ++minute) {
            if (minute < 200 || minute >= 260) // asleep for an hour
                QVERIFY(history->addFrame(
                    {began + minute * 1min,
                     {{History::shardOf("g"), {{id, minute == 77 ? 999 : 1, minute * 60}}}}}));
        }
        QVERIFY(history->thin(began + 5 * 24h));
        const auto chart = history->chart({"g", "", -1}, {{"t", "id"}}).value();
        QVERIFY(chart.lag.size() > 8 && chart.lag.size() < 16);
        QCOMPARE(std::ranges::max(chart.lag, {}, &Point::value).value, 999);
        QCOMPARE(std::ranges::count_if(chart.lag, [](const Point& each) { return !each.value; }), 1);
        QCOMPARE(chart.consumed.back().value, 1);
        QVERIFY(history->chart({"g", "", -1}, {{"t", "re-created"}})->lag.empty());
        QVERIFY(history->thin(began + 31 * 24h));
        QVERIFY(history->chart({"g", "", -1}, {{"t", "id"}})->lag.empty());
    }

    // Released files must open for ever: add samples, and never change this one.
    void opensAVersionOneHistory()
    {
        QFile::remove(qt(History::path()));
        QVERIFY(makePrivateFolder(dataFolder()));
        for (const auto sample = Database::open(History::path(), {}).value();
             const auto& statement : test::readFile(TIDEMARK_SOURCE_DIR "/tests/samples/history-1.sql")
                                         .trimmed()
                                         .chopped(1)
                                         .split(';'))
            QVERIFY(sample->run(statement));
        const auto history = History::open("c", "s").value();
        QCOMPARE(history->chart({"g", "t", -1}, {{"t", "id"}})->lag.at(0).value, 12);
        QVERIFY(history->standings()->at(0).partitions.at(0) == (Standing{3, 40, Timestamp(5ms), 9ms, true}));
    }
};

TIDEMARK_SUITE(HealthTest)
#include "health_test.moc"
