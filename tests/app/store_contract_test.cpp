#include "core/edit/apply.h"
#include "core/stores/offset_store.h"
#include "core/text/output.h"
#include "tests/support/stores.h"

#include <QProcess>

using namespace tidemark;
using namespace tidemark::test;

/// What every store must do. Each test runs once a store, and checks with a client that is not ours.
class StoreContractTest : public QObject {
    Q_OBJECT

    Run edit(const QString& command, const QStringList& arguments) const
    {
        return cliJson(command, QStringList{"--store", m_store.text(), "--group", m_group} + arguments);
    }
    Run reset(const QStringList& arguments) const { return edit("reset", arguments + m_now); }
    Run undo(const QStringList& arguments = {}) const { return cliJson("undo", arguments + m_now); }
    QByteArray stored(const QString& topic = "t") const { return m_store.get(m_group, topic, 3); }

    const QStringList m_now{"--execute", "--observe", "0s"};
    TestStore m_store;
    QString m_group;

private slots:
    void initTestCase_data() { addStoreRows(); }
    void initTestCase()
    {
        peer("use_cluster", {{"relay_delay", 0}});
        createTopic("t", 3, 100);
        createTopic("other", 3, 100);
        peer("trim", {{"topic", "t"}, {"offset", 20}});
    }
    void init()
    {
        QFETCH_GLOBAL(TestStore, store);
        m_store = store;
        m_group = uniqueGroup();
        store.put(m_group, "t", {50, 60});
    }

    void aPreviewWritesNothing()
    {
        const auto run = edit("reset", {"--topic", "t", "--to-offset", "10"});
        VERIFY_STATUS(run, 0);
        QCOMPARE(run.pick({"before", "after", "skipped", "read_again", "outcome", "journal_id"}),
                 "50 20 0 30 planned null | 60 10 0 50 planned null | null 10 null null planned null");
        VERIFY_CONTAINS(run.pick({"note"}), "10 is before the log's start | null | null");
        QCOMPARE(stored(), "[50,60,null]");
    }

    void earliestAndLatestAreWrittenAsRealOffsets()
    {
        const auto run = reset({"--topic", "t", "--to-earliest"});
        VERIFY_STATUS(run, 0);
        QCOMPARE(run.pick({"after", "outcome"}), "20 applied | 0 applied | 0 applied");
        QCOMPARE(stored(), "[20,0,0]");
        QCOMPARE(reset({"--topic", "t:0,2", "--to-latest"}).status, 0);
        QCOMPARE(stored(), "[100,0,100]");
    }

    void undoRestoresNothingStoredToo()
    {
        QCOMPARE(reset({"--topic", "t", "--to-latest"}).status, 0);
        const auto run = undo();
        VERIFY_STATUS(run, 0);
        QCOMPARE(stored(), "[50,60,null]");
    }

    void undoRefusesAfterTheOffsetsMovedAndOffersARewind()
    {
        QCOMPARE(reset({"--all-topics", "--to-offset", "70"}).status, 0);
        m_store.put(m_group, "t", {75});
        const auto refused = undo();
        VERIFY_STATUS(refused, 1);
        VERIFY_CONTAINS(refused.err, "--rewind");
        QCOMPARE(stored(), "[75,70,null]");
        QCOMPARE(undo({"--rewind"}).pick({"before", "after"}), "75 50 | 70 60");
        QCOMPARE(stored(), "[50,60,null]");
    }

    void undoRefusesWhatRetentionHasPassed()
    {
        m_store.put(m_group, "t", {5});
        QCOMPARE(reset({"--topic", "t:0", "--to-latest"}).status, 0);
        VERIFY_CONTAINS(undo().err, "Retention has passed offset 5");
        QCOMPARE(stored(), "[100,60,null]");
    }

    void deletesOneTopicAndUndoesItExactly()
    {
        const qint64 huge = (1LL << 53) + 1;
        m_store.put(m_group, "other", {huge});
        const auto run = edit("delete", QStringList{"--topic", "other"} + m_now);
        QCOMPARE(run.pick({"before", "after", "outcome"}), "9007199254740993 null applied");
        VERIFY_CONTAINS(run.err, "read a deleted offset as 0");
        QCOMPARE(stored("other") + stored(), "[null,null,null][50,60,null]");
        QCOMPARE(undo().status, 0);
        QCOMPARE(stored("other"), "[9007199254740993,null,null]");
    }

    void fillsInAndSkips()
    {
        QCOMPARE(reset({"--all-topics", "--only-missing", "--to-latest"}).status, 0);
        QCOMPARE(reset({"--topic", "t:1", "--skip-through", "64"}).pick({"skipped"}), "5");
        VERIFY_CONTAINS(reset({"--topic", "t:1", "--skip-through", "3"}).err, "already past 3");
        QCOMPARE(stored(), "[50,65,100]");
    }

    void copiesToANewGroupAndToKafka()
    {
        const auto run = edit("copy", QStringList{"--to-group", m_group + "b"} + m_now);
        VERIFY_CONTAINS(run.err, "This creates the group");
        QCOMPARE(m_store.get(m_group + "b", "t", 3), "[50,60,null]");
        QCOMPARE(edit("copy", QStringList{"--to-store", "kafka", "--to-group", m_group + "k"} + m_now).status,
                 0);
        QCOMPARE(TestStore().get(m_group + "k", "t", 3), "[50,60,null]");
        QCOMPARE(edit("copy", m_now).status, 2);
    }

    void aSavedPlanWritesItsFrozenNumbersOrNothing()
    {
        const auto plan = scratchPath("plan.json");
        createTopic(m_group, 1, 10);
        QCOMPARE(
            edit("reset", {"--topic", m_group, "--topic", "t:0", "--to-latest", "--save-plan", plan}).status,
            0);
        peer("produce", {{"topic", m_group}, {"records", 5}});
        m_store.put(m_group, "t", {51});
        VERIFY_CONTAINS(cliJson("apply", QStringList{plan} + m_now).err,
                        "has moved since the plan was saved");
        m_store.put(m_group, "t", {50});
        QCOMPARE(cliJson("apply", QStringList{plan} + m_now).status, 0);
        QCOMPARE(m_store.get(m_group, m_group, 1) + stored(), "[10][100,60,null]");
    }

    void aWriteFromAStaleValueChangesNothing()
    {
        Cluster cluster({address("kafka").toStdString()});
        ClusterView view(cluster, {});
        const auto store = openStore(*StoreSpec::parse(m_store.text().toStdString()));
        const auto group = m_group.toStdString();
        const std::vector<OffsetKey> keys{{group, "t", 0}, {group, "t", 1}, {group, "t", 2}};
        for (const auto& interloper : {QJsonArray{null, 61}, QJsonArray{null, null, 1}}) {
            const auto seen = store->fetch(keys, view).value();
            m_store.put(m_group, "t", interloper);
            const auto expected = stored();
            const auto results = store->write(
                std::vector<Change>{{keys[0], seen[0], 30}, {keys[1], seen[1], 30}, {keys[2], seen[2], 30}},
                view);
            QCOMPARE(results.at(interloper.size() - 1).outcome, Outcome::Conflict);
            QCOMPARE(results.at(0).outcome, Outcome::Refused);
            QCOMPARE(stored(), expected);
        }
    }

    void aJobThatMovesAnyOfTheGroupsOffsetsBlocksTheEdit()
    {
        m_store.put(m_group, "other", {1});
        QJsonArray commits;
        for (int offset = 2; offset < 90; ++offset)
            commits << m_store.putRequest(m_group, "other", offset);
        peer("keep_calling", {{"name", m_group}, {"requests", commits}});
        const auto run = edit("reset", {"--topic", "t", "--to-earliest", "--execute"});
        peer("leave", {{"group", m_group}});
        VERIFY_STATUS(run, 1);
        VERIFY_CONTAINS(run.err, "A job is running");
        QCOMPARE(stored(), "[50,60,null]");
    }

    void aMemberBlocksTheEditAndIsNamed()
    {
        peer("join", {{"group", m_group},
                      {"topic", "t"},
                      {"protocol", m_store.kind == TestStore::Kind::Kafka ? "consumer" : "classic"}});
        const auto preview = edit("reset", {"--topic", "t", "--to-latest"});
        const auto run = reset({"--topic", "t", "--to-latest"});
        peer("leave", {{"group", m_group}});
        QCOMPARE(preview.pick({"after"}), "100 | 100 | 100");
        VERIFY_STATUS(run, 1);
        VERIFY_CONTAINS(run.err, m_group + "-client on 127.0.0.1");
        QCOMPARE(stored(), "[50,60,null]");
    }

    void anOverwrittenEditIsNoticed()
    {
        QCOMPARE(reset({"--topic", "t:0", "--to-latest"}).status, 0);
        QVERIFY(!edit("offsets", {}).err.contains("overwritten"));
        m_store.put(m_group, "t", {52});
        VERIFY_CONTAINS(edit("offsets", {}).err, "has been overwritten");
    }

    void aLostReplyIsSettledByReadingAgain()
    {
        // A file has no reply to lose, and a cluster's nodes are dialled by their own addresses.
        if (m_store.kind == TestStore::Kind::Sqlite || m_store.kind == TestStore::Kind::RedisCluster)
            return;
        // Bytes that only the write holds: Kafka's offset 77 with epoch -1, a script's name, or a node's new
        // value.
        const auto trigger = m_store.server() == "kafka"   ? QString::fromLatin1("\0\0\0M\xff\xff\xff\xff", 8)
                             : m_store.server() == "redis" ? QString("EVAL")
                             : m_store.isSql()             ? QString("COMMIT")
                             : m_store.kind == TestStore::Kind::ZooKeeperJson ? QString(": 77")
                                                                              : QString::fromLatin1("\0\0\0\2"
                                                                                                    "77",
                                                                                                    6);
        const auto brokers = peer("relay", {{"server", "kafka"}}).toString();
        const auto store = m_store.text(true);
        for (const bool delivered : {false, true}) {
            peer("cut", {{"server", m_store.server()}, {"trigger", trigger}, {"deliver", delivered}});
            const auto run = cli(QStringList{"reset", "-b", brokers, "--store", store, "--group", m_group,
                                             "--topic", "t:0", "--to-offset", "77", "--format", "json"} +
                                 m_now);
            QVERIFY(peer("was_cut", {{"server", m_store.server()}}).toBool());
            // librdkafka may send a lost commit again by itself, so the outcome is checked against the store.
            const bool written = stored() == "[77,60,null]";
            QVERIFY(written == delivered || (written && m_store.server() == "kafka"));
            QCOMPARE(run.pick({"outcome"}), written ? "applied" : "refused");
            VERIFY_STATUS(run, written ? 0 : 1);
            m_store.put(m_group, "t", {50});
        }
    }

    void afterAKillAtEachStepTheJournalTellsTheTruth()
    {
        const auto lastEntry = [&] {
            const auto rows = cliJson("journal", {}).rows();
            const bool ours = !rows.isEmpty() && rows.last()["group"] == m_group;
            return ours ? rows.last()["status"].toString() + ' ' + rows.last()["outcome"].toString() : "none";
        };
        const std::vector<std::tuple<ApplyStep, QString, QByteArray>> steps{
            {ApplyStep::Guarding, "none", "[50,60,null]"},
            {ApplyStep::Journalling, "none", "[50,60,null]"},
            {ApplyStep::Writing, "interrupted old", "[50,60,null]"},
            {ApplyStep::ReadingBack, "interrupted new", "[100,100,100]"},
            {ApplyStep::Recording, "interrupted new", "[100,100,100]"},
            {ApplyStep::Done, "applied applied", "[100,100,100]"}};
        for (const auto& [step, entry, offsets] : steps) {
            QProcess child;
            child.start(QCoreApplication::applicationFilePath(),
                        {"--child", "pauseEdit", address("kafka"), m_store.text(), m_group,
                         QString::number(static_cast<int>(step))});
            QVERIFY2(child.waitForReadyRead(), child.readAllStandardError());
            if (entry.startsWith("interrupted"))
                QCOMPARE(lastEntry(), "running pending");
            child.kill();
            child.waitForFinished();
            QCOMPARE(lastEntry(), entry);
            QCOMPARE(stored(), offsets);
            if (offsets != "[50,60,null]") {
                QCOMPARE(undo().status, 0);
                QCOMPARE(stored(), "[50,60,null]");
            }
        }
    }
};

/// Resets a group to the end, and at the given step reports in and waits to be killed.
static const bool pauseEditRegistered = registerChild("pauseEdit", [](const QStringList& arguments) {
    const auto connection = Connection::open({.kafka{arguments[0].toStdString()}}, {}).value();
    const EditRequest request{ResetRequest{{Strategy::Kind::Latest}},
                              StoreSpec::parse(arguments[1].toStdString()).value(),
                              {{arguments[2].toStdString(), {{"t"}}}}};
    const auto pause = [&](ApplyStep step) {
        if (static_cast<int>(step) == arguments[3].toInt() && toStandardOutput()("paused\n"))
            std::this_thread::sleep_for(1min);
    };
    std::ignore = applyPlan(previewEdit(request, connection).value().plan, connection,
                            {.observe = 0s, .onStep = pause});
});

TIDEMARK_SUITE(StoreContractTest)
#include "store_contract_test.moc"
