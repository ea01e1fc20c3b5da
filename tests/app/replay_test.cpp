#include "tests/support/cli.h"

#include <QProcess>

using namespace tidemark::test;

class ReplayTest : public QObject {
    Q_OBJECT

    static QStringList replay(const QString& from, const QString& to, const QStringList& more = {"--execute"})
    {
        return QStringList{"replay",  "-b",  address("kafka"), "--topic", from, "--from", "earliest",
                           "--until", "end", "--to-topic",     to} +
               more;
    }
    static QByteArrayList contents(const QString& topic, const QString& format = "%p %T %K %k %S %s %h|",
                                   const QString& cluster = "kafka")
    {
        auto records = run("kcat", {"-C", "-q", "-e", "-b", address(cluster), "-t", topic, "-X",
                                    "fetch.wait.max.ms=10", "-f", format})
                           .out.split('|');
        records.removeLast();
        std::ranges::sort(records);
        return records;
    }

    QJsonArray m_records;

private slots:
    void initTestCase()
    {
        const auto binary = QString::fromLatin1("\xff\x01");
        m_records = {QJsonObject{{"key", "tombstone"}, {"timestamp", 1000}},
                     QJsonObject{{"key", ""}, {"value", ""}, {"timestamp", 2000}},
                     QJsonObject{{"key", binary},
                                 {"value", binary},
                                 {"timestamp", 3000},
                                 {"headers", QJsonArray{QJsonArray{"n", null}, QJsonArray{"e", ""},
                                                        QJsonArray{"b", binary}}}}};
        for (int number = 0; number < 30; ++number)
            m_records << QJsonObject{
                {"key", QString::number(number)}, {"value", "v"}, {"timestamp", 5000 + number}};
        createTopic("source", 3, 0);
        for (int partition = 0; partition < 3; ++partition)
            peer("produce", {{"topic", "source"}, {"records", m_records}, {"partition", partition}});
    }

    void previewsAndThenCopiesEveryByte()
    {
        createTopic("same", 3, 0);
        commit("billing", "same", {0});
        const auto preview = cli(replay("source", "same", {}));
        VERIFY_CONTAINS(preview.err, "These will receive the records: billing (Kafka)");
        QVERIFY(contents("same").isEmpty());
        QCOMPARE(cli(replay("source", "same")).status, 0);
        QCOMPARE(contents("same"), contents("source"));
        VERIFY_CONTAINS(cli({"journal"}).out, "replay source from earliest until end  applied");
        VERIFY_CONTAINS(cli(replay("source", "absent")).err, "no topic \"absent\"");
    }

    void placesByJavasPartitionerWhenTheCountsDiffer()
    {
        createTopic("wider", 7, 0);
        createTopic("hashed", 7, 0);
        peer("produce", {{"topic", "hashed"}, {"records", m_records}, {"partition", -1}});
        QCOMPARE(cli(replay("source:1", "wider")).status, 0);
        QCOMPARE(contents("wider"), contents("hashed"));
    }

    void aTopicReplayedIntoItselfDoublesOnce()
    {
        createTopic("self", 1, 5000);
        QCOMPARE(cli(replay("self", "self", {"--execute", "--grep", "v1"})).status, 0);
        QCOMPARE(contents("self", "|").size(), 5000 + 1111);
    }

    void resumesItsFrozenRange_data()
    {
        QTest::addColumn<bool>("killed");
        QTest::newRow("stopped") << false;
        QTest::newRow("killed") << true;
    }
    void resumesItsFrozenRange()
    {
        QFETCH(bool, killed);
        const QString from = QTest::currentDataTag(), to = from + "-copy";
        createTopic(from, 2, 1000);
        createTopic(to, 2, 0);
        const auto original = contents(from, "%p %s|");
        QProcess slow;
        slow.start(TIDEMARK_CLI, replay(from, to, {"--execute", "--rate", "50"}));
        QTRY_VERIFY_WITH_TIMEOUT(peer("end", {{"topic", to}}).toInt() +
                                         peer("end", {{"topic", to}, {"partition", 1}}).toInt() >
                                     120,
                                 20'000);
        VERIFY_CONTAINS(cli(replay(from, to)).err, "is running now");
        killed ? slow.kill() : slow.terminate();
        QVERIFY(slow.waitForFinished());
        const auto copied = contents(to, "|").size();
        QVERIFY(copied < 2000);
        peer("produce", {{"topic", from}, {"records", QJsonArray{QJsonObject{{"value", "late"}}}}});
        VERIFY_CONTAINS(cli(replay(from, to)).err, "resumes the unfinished replay");
        auto copy = contents(to, "%p %s|");
        QVERIFY(copy.size() < 2000 + copied);
        if (killed)
            copy.erase(std::unique(copy.begin(), copy.end()), copy.end());
        QCOMPARE(copy, original);
    }

    void anotherClustersPolicyApplies()
    {
        createTopic("far", 3, 0, {{"on", "other_kafka"}});
        QCOMPARE(cli({"profiles", "--save", "prod", "-b", address("other_kafka"), "--safety", "production"})
                     .status,
                 0);
        VERIFY_CONTAINS(cli(replay("source", "far", {"--execute", "--to-profile", "prod"})).err,
                        "--confirm with far");
        QCOMPARE(
            cli(replay("source", "far", {"--execute", "--to-profile", "prod", "--confirm", "far"})).status,
            0);
        QCOMPARE(contents("far", "%p %T %s|", "other_kafka"), contents("source", "%p %T %s|"));
    }

    void anExportLoadsBackExactlyOrNotAtAll()
    {
        createTopic("loaded", 3, 0);
        const auto exported = cli({"tail", "-b", address("kafka"), "--topic", "source", "--from", "earliest",
                                   "--until", "end", "--format", "json", "--key-format", "hex"})
                                  .out;
        const auto load = [](const QByteArray& text) {
            return cli({"produce", "-b", address("kafka"), "--topic", "loaded", "--from-file",
                        writeScratch("export.jsonl", text), "--execute"});
        };
        VERIFY_CONTAINS(load(exported + "{\"value\":").err, "line 100: not JSON");
        QVERIFY(contents("loaded").isEmpty());
        QCOMPARE(load("\xEF\xBB\xBF" + QByteArray(exported).replace("\n", "\r\n\r\n")).status, 0);
        QCOMPARE(contents("loaded"), contents("source"));

        createTopic("one", 2, 0);
        QCOMPARE(cli({"produce", "-b", address("kafka"), "--topic", "one:1", "--key", "k", "--tombstone",
                      "--header", "a=b=c", "--execute"})
                     .status,
                 0);
        QCOMPARE(contents("one", "%p %k %S %h|"), QByteArrayList{"1 k -1 a=b=c"});
    }
};

TIDEMARK_SUITE(ReplayTest)
#include "replay_test.moc"
