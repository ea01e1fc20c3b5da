#include "tests/support/stores.h"

#include <QDir>
#include <QProcess>

using namespace tidemark::test;

class JobTest : public QObject {
    Q_OBJECT

    QStringList command(const QStringList& more, const QString& sink = "stdout") const
    {
        return QStringList{"run",     "-b",   address("kafka"), "--store", m_store.text(), "--group", m_name,
                           "--topic", m_name, "--observe",      "0s",      "--sink",       sink,      "-f",
                           "%o "} +
               more;
    }
    Run runToEnd(const QStringList& more = {}, const QString& sink = "stdout") const
    {
        return cli(command(more + QStringList{"--until", "end"}, sink));
    }
    QByteArray stored(int partitions = 1) const { return m_store.get(m_name, m_name, partitions); }
    void produce(const QJsonValue& records, QJsonObject options = {}) const
    {
        options["topic"] = m_name;
        options["records"] = records;
        peer("produce", options);
    }
    void produceValues(const QStringList& values) const
    {
        QJsonArray records;
        for (const auto& value : values)
            records << QJsonObject{{"value", value}};
        produce(records);
    }
    static QByteArray kcat(const QString& topic, const QString& format)
    {
        return run("kcat", {"-C", "-q", "-e", "-b", address("kafka"), "-t", topic, "-X",
                            "fetch.wait.max.ms=10", "-f", format})
            .out;
    }

    TestStore m_store{TestStore::Kind::RedisString};
    QString m_name;

private slots:
    void init()
    {
        m_name = uniqueGroup();
        m_store = {TestStore::Kind::RedisString};
        createTopic(m_name, 1, 0);
    }

    void commitsExactlyWhatItRead_data() { addStoreRows(); }
    void commitsExactlyWhatItRead()
    {
        QFETCH(TestStore, store);
        m_store = store;
        peer("add_partitions", {{"topic", m_name}, {"total", 2}});
        produce(5);
        // An hour's interval: only draining at once can finish in time.
        const auto first = runToEnd({"--batch-size", "2", "--batch-interval", "1h"});
        VERIFY_STATUS(first, 0);
        QCOMPARE(first.out, "0 1 2 3 4 ");
        QVERIFY2(first.err.startsWith("At least once") && first.err.contains(":0 2..4; 2 read"),
                 qPrintable(first.err));
        QCOMPARE(stored(2), "[5,0]");
        QCOMPARE(runToEnd().out, "");
        produce(1, {{"transaction", "commit"}});
        QCOMPARE(runToEnd({"--subscribe"}).out, "5 ");
        QCOMPARE(stored(2), "[7,0]");
        QCOMPARE(runToEnd({"--subscribe"}).status, 0);
    }

    void startLimitAndNoCommitLeaveTheRestAlone()
    {
        produce(10, {{"first_time", 1'700'000'000'000LL}});
        QCOMPARE(runToEnd({"--no-commit", "--start", "-2"}).out, "8 9 ");
        QCOMPARE(stored(), "[null]");
        QCOMPARE(cli(command({"--start", "2023-11-14T22:13:22", "--until", "2023-11-14T22:13:25"})).out,
                 "2 3 4 ");
        QCOMPARE(cli(command({"--limit", "1", "--grep", "7"})).out, "7 ");
        QCOMPARE(stored(), "[8]");
    }

    void quickBatchesShareAConnectionAndOutlastItsLoss()
    {
        const auto connections = [] {
            return redisCli({"INFO", "stats"})
                .section("total_connections_received:", 1)
                .section('\n', 0, 0)
                .trimmed()
                .toInt();
        };
        produce(50);
        const int before = connections();
        VERIFY_STATUS(runToEnd({"--batch-size", "1"}), 0);
        const int made = connections() - before;
        QVERIFY2(made > 0 && made < 25, qPrintable(QString::number(made)));

        produce(3);
        const auto dropOnce =
            QString("exec:cat; [ -e %1 ] || redis-cli -u redis://%2 CLIENT KILL TYPE normal >%1")
                .arg(scratchPath("dropped"), address("redis"));
        const auto dropped = runToEnd({"--batch-size", "1"}, dropOnce);
        VERIFY_STATUS(dropped, 0);
        for (const auto* offset : {"50", "51", "52"})
            VERIFY_CONTAINS(dropped.out, QByteArray(R"("offset":)") + offset);
        QCOMPARE(stored(), "[53]");
    }

    void aRunThatCommitsNothingGoesOnBesideTheRealJob()
    {
        peer("add_partitions", {{"topic", m_name}, {"total", 2}});
        produce(2);
        m_store.put(m_name, m_name, {0, 0});
        QProcess dry;
        dry.start(TIDEMARK_CLI, command({"--no-commit", "--batch-interval", "20ms", "--limit", "3"}));
        QVERIFY(dry.waitForStarted());
        QByteArray errors;
        QTRY_VERIFY(errors.append(dry.readAllStandardError()).contains("Batch 1"));
        m_store.put(m_name, m_name, {2, 1});
        produce(1, {{"partition", 1}});
        QVERIFY(dry.waitForFinished());
        QCOMPARE(dry.readAllStandardOutput(), "0 1 0 ");
        QCOMPARE(dry.exitCode(), 0);
    }

    void aProducersLargestMessageDoesNotStopAReader()
    {
        produce(2);
        QCOMPARE(runToEnd({"-X", "message.max.bytes=20000000"}).out, "0 1 ");
    }

    void anotherProgramsOffsetsNeedATakeOver()
    {
        produce(3);
        m_store.put(m_name, m_name, {1});
        VERIFY_CONTAINS(runToEnd().err, "--take-over");
        peer("join", {{"group", m_name}, {"topic", m_name}});
        VERIFY_CONTAINS(runToEnd({"--take-over", "--subscribe"}).err, "1 running member");
        peer("leave", {{"group", m_name}});
        QCOMPARE(runToEnd({"--take-over"}).out, "1 2 ");
        QCOMPARE(cliJson("undo", {"--rewind", "--execute", "--observe", "0s"}).pick({"after"}), "1");
    }

    void missingOffsetsStopTheJobOrAreSkippedOnce()
    {
        produce(100);
        peer("trim", {{"topic", m_name}, {"offset", 50}});
        m_store.put(m_name, m_name, {0});
        const auto stopped = runToEnd({"--take-over"});
        VERIFY_STATUS(stopped, 1);
        VERIFY_CONTAINS(stopped.err, "retention removed 50 offsets");
        QCOMPARE(stopped.out + stored(), "[0]");
        const auto out = runToEnd({"--on-data-loss", "earliest"}).out;
        QVERIFY(out.startsWith("50 51 ") && out.count(' ') == 50);
    }

    void aBadRecordStopsTheJobOrGoesToTheDeadLetters()
    {
        produceValues({"{\"a\":1}", "{\"a\":2}", "{\"a\":", "{\"a\":1}"});
        const QStringList filter{"--where", "offset != 2 and value.a == 1"};
        const auto stopped = runToEnd(filter);
        VERIFY_STATUS(stopped, 1);
        VERIFY_CONTAINS(stopped.err, "at offset 2: not JSON");
        QCOMPARE(stopped.out + stored(), "0 [2]");
        VERIFY_CONTAINS(runToEnd(filter + QStringList{"--dead-letter", "absent"}).err, "no topic \"absent\"");
        createTopic("dead", 1, 0);
        QCOMPARE(runToEnd(filter + QStringList{"--dead-letter", "dead"}).out, "3 ");
        VERIFY_CONTAINS(kcat("dead", "%s %h"),
                        "{\"a\": tidemark.topic=" + m_name +
                            ",tidemark.partition=0,tidemark.offset=2,tidemark.error=not JSON");
    }

    void aSinkThatFailsCommitsNothing()
    {
        produce(3);
        redisCli({"SET", "wrong", "type"});
        redisCli({"HSET", "counts", "v1", "x"});
        const std::map<QString, QString> sinks{{"exec:cat >/dev/null; exit 4", "exited with 4"},
                                               {redisStore("?stream=wrong"), "is not a stream"},
                                               {redisStore("?counter=counts&by=value"), "whole numbers"},
                                               {"file:///proc/none", "Cannot create"}};
        for (const auto& [sink, cause] : sinks) {
            const auto failed = runToEnd({}, sink);
            VERIFY_STATUS(failed, 1);
            VERIFY_CONTAINS(failed.err, cause);
            QCOMPARE(stored(), "[0]");
        }
        QCOMPARE(redisCli({"HLEN", "counts"}), "1");
        QCOMPARE(runToEnd({}, "exec:cat").pick({"offset", "value"}), "0 v0 | 1 v1 | 2 v2");
    }

    void theKafkaSinkKeepsKeysHeadersAndTimes()
    {
        m_store = {};
        createTopic("out", 1, 0);
        produce(QJsonArray{QJsonObject{{"key", "k"},
                                       {"value", "{\"a\":1}"},
                                       {"timestamp", 5000},
                                       {"headers", QJsonArray{QJsonValue(QJsonArray{"h", "v"})}}}});
        const auto done = runToEnd({"--select", "b = value.a"}, "kafka:out");
        QVERIFY2(done.status == 0 && done.err.startsWith("Exactly once"), qPrintable(done.err));
        QCOMPARE(kcat("out", "%k %s %T %h") + stored(), "k {\"b\":1} 5000 h=v[1]");

        produce(QJsonArray{QJsonObject{{"key", "k"}, {"value", QJsonValue::Null}}});
        VERIFY_STATUS(runToEnd({"--select", "b = value.a"}, "kafka:out"), 0);
        QCOMPARE(kcat("out", "%S "), "7 -1 ");
    }

    void aJobThatKeepsUpCommitsOnceAnInterval()
    {
        QProcess producer;
        // Bursts, so that intervals end while the job is not at the log's end.
        const auto* bursts = "while :; do for pause in 1 1 1 1 1 1 4; do printf '%2000s\\n' || exit; sleep "
                             "0.$pause; done; done";
        producer.start("bash", {"-c", QString("exec kcat -P -X linger.ms=0 -b $0 -t $1 < <(%1)").arg(bursts),
                                address("kafka"), m_name});
        const auto began = std::chrono::steady_clock::now();
        QProcess job;
        job.start(TIDEMARK_CLI, command({"--batch-interval", "1300ms"}));
        QByteArray errors;
        QTRY_VERIFY_WITH_TIMEOUT(errors.append(job.readAllStandardError()).contains("Batch 8"), 30'000);
        // The first closes early, once the backlog is drained.
        QVERIFY(std::chrono::steady_clock::now() - began >= std::chrono::milliseconds(7 * 1300));
    }

    void aFolderAdoptsItsBatchAndRefusesABackwardReset()
    {
        const auto folder = scratchPath(m_name);
        produce(4);
        QCOMPARE(runToEnd({"--batch-size", "2"}, "file://" + folder).status, 0);
        m_store.put(m_name, m_name, {2}); // as if the last commit had been lost
        produce(1);
        QCOMPARE(runToEnd({}, "file://" + folder).status, 0);
        QByteArray all;
        for (const auto& file : QDir(folder).entryInfoList({"*.jsonl"}))
            all += readFile(file.filePath());
        QCOMPARE(Run{.out = all}.pick({"offset"}), "0 | 1 | 2 | 3 | 4");
        m_store.put(m_name, m_name, {0});
        VERIFY_CONTAINS(runToEnd({}, "file://" + folder).err, "needs a new folder");
    }

    void aLiveJobFollowsNewPartitionsAndFinishesItsBatchOnSigterm()
    {
        produce(2);
        QProcess job;
        job.start(TIDEMARK_CLI, command({"--start", "latest", "--batch-interval", "1h"}));
        QTRY_COMPARE(stored(), "[2]");
        produce(1);
        peer("add_partitions", {{"topic", m_name}, {"total", 2}});
        produce(2, {{"partition", 1}});
        QTRY_COMPARE_WITH_TIMEOUT(stored(2), "[3,2]", 20'000);
        job.terminate();
        QVERIFY(job.waitForFinished() && job.exitCode() == 0);

        produce(1);
        const auto started = scratchPath("started"), proceed = scratchPath("proceed");
        job.start(
            TIDEMARK_CLI,
            command({},
                    QString("exec:touch %1; until [ -e %2 ]; do sleep 0.05; done").arg(started, proceed)));
        QTRY_VERIFY(QFile::exists(started));
        job.terminate();
        writeScratch("proceed", {});
        QVERIFY(job.waitForFinished() && job.exitCode() == 0);
        QCOMPARE(stored(2), "[4,2]");
    }

    void aResetOrADeletionUnderAJobStopsIt()
    {
        produce(3);
        for (const bool deleted : {false, true}) {
            QProcess job;
            job.start(TIDEMARK_CLI, command({"--batch-interval", "50ms"}));
            QTRY_COMPARE(stored(), deleted ? "[4]" : "[3]");
            redisCli(deleted ? QStringList{"DEL", m_name + '_' + m_name + "_0"}
                             : QStringList{"SET", m_name + '_' + m_name + "_0", "1"});
            produce(1);
            QVERIFY(job.waitForFinished() && job.exitCode() == 1);
            VERIFY_CONTAINS(job.readAllStandardError(),
                            deleted ? "has vanished" : "a reset has moved the offsets");
            QCOMPARE(stored(), deleted ? "[null]" : "[1]");
        }
    }

    void theExampleJobsRunAndABadFileNamesItsLine()
    {
        for (const auto* topic : {"orders", "payments", "device.alarms"})
            createTopic(topic, 1, topic[0] == 'd' ? 0 : 2);
        const auto alarm = [](const char* cmd) {
            const QJsonObject body{
                {"cmd", cmd},
                {"device_code", "D1"},
                {"time", 9},
                {"data", QJsonObject{{"temperature1", 20}, {"battery", 80}, {"run_time", 5}}}};
            return QJsonObject{
                {"value", QString(json(QJsonObject{
                              {"@fields", QJsonObject{{"request", "POST /alarmServer/report HTTP/1.1"}}},
                              {"request_body", QString(json(QJsonArray() << body))}}))}};
        };
        peer("produce",
             {{"topic", "device.alarms"}, {"records", QJsonArray{alarm("021001"), alarm("021003")}}});
        const auto example = [](const QString& name, const QString& store) {
            return cli({"run", TIDEMARK_SOURCE_DIR "/resources/jobs/" + name + "-job.toml", "-b",
                        address("kafka"), "--store", store, "--until", "end"});
        };
        QCOMPARE(example("redis", redisStore()).out, "payments 0 0 v0\npayments 0 1 v1\n");
        QCOMPARE(redisCli({"GET", "mysql_offset_payments_0"}), "2");
        QCOMPARE(example("kafka", "kafka").status, 0);
        QCOMPARE(TestStore().get("offset-ranges", "orders", 1), "[2]");
        QCOMPARE(example("zookeeper", zkStore("/test/{topic}/{partition}")).out,
                 "{\"device_code\":\"D1\",\"temperature1\":20,\"battery\":80,\"run_time\":5,\"time\":9}\n");
        QCOMPARE(cli({"run", QString(TIDEMARK_SOURCE_DIR) + "/tests/samples/job-1.toml", "-b",
                      address("kafka"), "--no-commit"})
                     .out,
                 "{\"n\":1}\n");

        const std::map<QByteArray, QString> files{
            {"group = 'g'\nsnik = 'stdout'", "line 2: a job has no setting"},
            {"\n\nwhere = 'key = 1'", "line 3: where: column 5"},
            {"batch_size = 0", "line 1"},
            {"version = 2", "only job files of version 1"},
            {"topics = [", "line 1"}};
        for (const auto& [text, cause] : files) {
            const auto bad = cli({"run", writeScratch("bad.toml", text), "-b", address("kafka")});
            VERIFY_STATUS(bad, 2);
            VERIFY_CONTAINS(bad.err, cause);
        }
    }
};

TIDEMARK_SUITE(JobTest)
#include "job_test.moc"
