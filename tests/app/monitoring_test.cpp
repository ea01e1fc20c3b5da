#include "core/health/metrics.h"
#include "core/health/monitor.h"
#include "core/health/verdict.h"
#include "tests/support/stores.h"

#include <QProcess>
#include <QTcpSocket>
#include <QUrl>

using namespace tidemark;
using namespace tidemark::test;

class MonitoringTest : public QObject {
    Q_OBJECT

    static Run check(const QString& group, const QStringList& more = {})
    {
        return cliJson("check", QStringList{"--store", redisStore(), "--group", group} + more);
    }
    static constexpr qint64 firstTime = 1'700'000'000'000;
    const TestStore m_redis{TestStore::Kind::RedisString};

private slots:
    void initTestCase()
    {
        createTopic("t", 1, 0);
        peer("produce", {{"topic", "t"}, {"records", 100}, {"first_time", firstTime}});
    }

    void agesComeFromTheRecordsThemselves()
    {
        const qint64 now = QDateTime::currentMSecsSinceEpoch();
        createTopic("kept", 2, 0, {{"config", QJsonObject{{"retention.ms", "3600000"}}}});
        // Far apart, so that interpolating would be wrong.
        peer("produce", {{"topic", "kept"},
                         {"records", QJsonArray{QJsonObject{{"timestamp", now - 3'000'000}},
                                                QJsonObject{{"timestamp", now - 600'000}},
                                                QJsonObject{{"timestamp", now - 599'000}},
                                                QJsonObject{{"timestamp", now - 5000}, {"partition", 1}}}}});
        commit("aged", "kept", {1, 0});
        Cluster cluster({address("kafka").toStdString()});
        ClusterView view(cluster, {});
        Monitor monitor({}, {.selector{{"aged"}}, .ages{.time = 20s, .everyPartition = true}, .clock = [&] {
                                 return Timestamp(Millis(now));
                             }});
        const auto snapshot = monitor.refresh(view);
        const auto& group = snapshot->reading.groups.at(0);
        QCOMPARE(group.topics.at(0).health.at(1).age, 5s);
        const auto verdict = verdictOf({snapshot.get(), &group});
        QCOMPARE(verdict.age, 10min);
        QCOMPARE(verdict.untilLoss, 50min);
    }

    void aRestartIsAGapUnlessRunsAreOnATimer()
    {
        createTopic("watched", 1, 3);
        commit("resumed", "watched", {1});
        Cluster cluster({address("kafka").toStdString()});
        auto now = wallClock() + 1h;
        const auto gapsAfterRun = [&](bool continues) {
            now += 1min;
            ClusterView view(cluster, {});
            const auto snapshot =
                Monitor({}, {.clock = [&] { return now; }, .continuesLastRun = continues}).refresh(view);
            const auto history = History::open((*view.facts())->id, StoreSpec().identity()).value();
            const auto chart = history->chart({"resumed", "", -1}, snapshot->topicIds).value();
            return std::ranges::count_if(chart.lag, [](const Point& each) { return !each.value; });
        };
        const auto before = gapsAfterRun(true);
        QCOMPARE(gapsAfterRun(true), before);
        QCOMPARE(gapsAfterRun(false), before + 1);
    }

    void agesOnScreenComeFirstWithinTheBudget()
    {
        createTopic("wide", 6, 9);
        commit("budget", "wide", {0, 1, 1, 1, 1, 1});
        Cluster cluster({address("kafka").toStdString()});
        ClusterView view(cluster, {});
        Monitor monitor({}, {.selector{{"budget"}}, .ages{.partitions = 1, .time = 20s}});
        const OffsetKey onScreen{"budget", "wide", 4};
        const auto health = monitor.refresh(view, {&onScreen, 1})->reading.groups.at(0).topics.at(0).health;
        QVERIFY(health.at(4).age);
        QCOMPARE(std::ranges::count_if(health, [](const Health& each) { return !each.age; }), 5);
    }

    void checkExitsWithItsVerdict()
    {
        m_redis.put("done", "t", {100});
        QCOMPARE(check("done").status, 0);
        QCOMPARE(check("nobody").status, 3);
        QCOMPARE(check("done", {"--topic", "t", "--topic", "misspelt"}).status, 3);
        m_redis.put("stuck", "t", {40});
        const auto early = check("stuck", {"--max-wait", "0s"});
        QCOMPARE(QString::number(early.status) + early.pick({"status", "lag"}), "3too-early 60");
        const auto over = check("stuck", {"--max-lag", "59", "--group", "done"});
        QCOMPARE(QString::number(over.status) + over.pick({"verdict"}), "1healthy | unhealthy");
        VERIFY_CONTAINS(check("stuck", {"--max-age", "1h"}).pick({"why"}), "over the limit");
        const auto watched = check("stuck", {"--stall-after", "3s", "--max-lag", "59", "--judge-all"});
        QCOMPARE(QString::number(watched.status) + watched.pick({"status"}), "1stalled");
        // What one run saw, the next need not wait for.
        QCOMPARE(check("stuck", {"--stall-after", "3s", "--max-wait", "0s"}).status, 1);
        redisCli({"SET", "broken_t_0", "x"});
        QCOMPARE(check("broken").status, 3);
        control("redis", "freeze");
        const auto frozen = check("done", {"--timeout", "500ms"});
        control("redis", "thaw");
        VERIFY_STATUS(frozen, 3);
    }

    void aLagOfOnlyMarkersIsCaughtUp()
    {
        createTopic("txn", 1, 0);
        peer("produce", {{"topic", "txn"}, {"records", 1}, {"transaction", "commit"}});
        m_redis.put("markers", "txn", {1});
        const auto run = check("markers");
        QCOMPARE(QString::number(run.status) + run.pick({"status", "lag", "age_ms"}), "0ok 1 0");
        VERIFY_CONTAINS(run.pick({"why"}), "only transaction markers");
    }

    void anOffsetFromBeforeATopicWasRecreatedStaysFlagged()
    {
        createTopic("again", 1, 10);
        m_redis.put("old", "again", {10});
        QCOMPARE(check("old").status, 0);
        peer("delete_topic", {{"topic", "again"}});
        createTopic("again", 1, 50);
        for (int look = 0; look < 2; ++look) {
            const auto run = check("old");
            QCOMPARE(run.pick({"status", "lag"}), "losing-data null");
            VERIFY_CONTAINS(run.pick({"why"}), "before the topic was re-created");
        }
        m_redis.put("old", "again", {50});
        QCOMPARE(check("old").status, 0);
    }

    void aLagThatIsOnlyPartlyKnownIsNeverExportedAsZero()
    {
        createTopic("half", 2, 5);
        commit("half", "half", {5});
        Cluster cluster({address("kafka").toStdString()});
        ClusterView view(cluster, {});
        const auto snapshot = Monitor({}, {.selector{{"half"}}}).refresh(view);
        const auto metrics = qt(prometheusMetrics({&snapshot, 1}, "c"));
        QVERIFY(metrics.contains("kafka_consumergroup_group_lag{"));
        QVERIFY2(!metrics.contains("sum_lag{") && !metrics.contains("max_lag{"), qPrintable(metrics));
    }

    void aRealPrometheusScrapesServe()
    {
        redisCli({"-n", "3", "MSET", "a\"b\\c_t_0", "40", "unread_t_0", "x"});
        commit("in-kafka", "t", {90});
        QProcess serve;
        serve.setReadChannel(QProcess::StandardError);
        serve.start(TIDEMARK_CLI,
                    {"serve", "-b", address("kafka"), "--store", "kafka", "--store", redisStore("/3"),
                     "--topic", "t", "--listen", ":0", "--cluster-name", "test"});
        QVERIFY(serve.waitForReadyRead());
        const auto url = QString(serve.readLine()).trimmed().section(' ', 1);
        QVERIFY2(url.startsWith("http://127.0.0.1:"), qPrintable(url));
        const QJsonArray queries{
            "kafka_consumergroup_group_lag{cluster_name='test',topic='t',partition='0'}",
            "kafka_consumergroup_group_sum_lag", "kafka_partition_latest_offset",
            "round((time()-kafka_consumergroup_group_max_lag_seconds{group='in-kafka'}-1700000090)/120)+0",
            "tidemark_group_unknown_partitions > 0"};
        const auto scraped = peer("prometheus", {{"url", url}, {"queries", queries}});
        QCOMPARE(scraped["promtool"].toString(), "");
        QCOMPARE(json(scraped["answers"]), "[{\"a\\\"b\\\\c\":60,\"in-kafka\":10},{\"a\\\"b\\\\c\":60,\"in-"
                                           "kafka\":10},{\"\":100},{\"in-kafka\":0},{\"unread\":1}]");
        VERIFY_CONTAINS(cli({"serve", "-b", address("kafka"), "--listen", url.section('/', 2, 2)}).err,
                        "may be in use");
        const auto statusWith = [&](const QByteArray& headers) {
            QTcpSocket socket;
            socket.connectToHost("127.0.0.1", QUrl(url).port());
            socket.write("GET /metrics HTTP/1.1\r\n" + headers + "\r\n");
            socket.waitForReadyRead();
            return socket.readLine().trimmed();
        };
        QCOMPARE(statusWith(QByteArray("a: b\r\n").repeated(100)), "HTTP/1.1 200 OK");
        QCOMPARE(statusWith(QByteArray("a: b\r\n").repeated(101)), "HTTP/1.1 400 Bad Request");
        QCOMPARE(statusWith("a: " + QByteArray(8192, 'b') + "\r\n"), "HTTP/1.1 400 Bad Request");
        serve.terminate();
        QVERIFY(serve.waitForFinished() && serve.exitCode() == 0);
    }

    void theReportStandsAloneAndHoldsNoSecrets()
    {
        const auto password = peer("secrets")["redisPassword"].toString();
        const auto store =
            "redis://:" + QString(password).replace('/', "%2F") + '@' + address("secure_redis");
        createTopic("html", 1, 0);
        peer("produce",
             {{"topic", "html"},
              {"records", QJsonArray{QJsonObject{
                              {"value", "<script>alert(1)</script>"},
                              {"headers", QJsonArray{QJsonValue(QJsonArray{"token", "hunter2"})}}}}}});
        const QStringList scope{"-b", address("kafka"), "--store", store, "--group", "<i>g"};
        QCOMPARE(cli(QStringList{"reset", "--topic", "html", "--to-earliest", "--execute", "--observe", "0s",
                                 "--reason", "bad <b>deploy"} +
                     scope)
                     .status,
                 0);
        const auto run = cli(QStringList{"report", "--record", "html:0:0", "--max-wait", "1s"} + scope);
        VERIFY_STATUS(run, 0);
        for (const auto* part : {"<h1>&lt;i&gt;g</h1>", "&lt;script&gt;alert(1)", "bad &lt;b&gt;deploy",
                                 "<td>html</td><td>0</td>"})
            VERIFY_CONTAINS(run.out, part);
        for (const auto* part : {"<script", "s3cret", "hunter2", "src=", "href="})
            QVERIFY2(!run.out.contains(part), part);
    }
};

TIDEMARK_SUITE(MonitoringTest)
#include "monitoring_test.moc"
