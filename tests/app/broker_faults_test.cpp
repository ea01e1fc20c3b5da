#include "core/lag/lag.h"
#include "core/lag/snapshot.h"
#include "tests/support/stores.h"

using namespace tidemark;
using namespace tidemark::test;

/// Three brokers, and a topic with one unreplicated partition on each.
class BrokerFaultsTest : public QObject {
    Q_OBJECT

    static QString groupOn(int broker)
    {
        for (int number = 0;; ++number) {
            const auto group = QString("g%1").arg(number);
            commit(group, "t", {10, 20, 30});
            if (peer("coordinator", {{"group", group}}) == broker)
                return group;
        }
    }
    Run offsets() const { return cliJson("offsets", {"--group", m_group, "--timeout", "6s"}); }

    QString m_group;
    const QString m_healthy = "90 ok | 80 ok | 70 ok";

private slots:
    void initTestCase()
    {
        peer("use_cluster", {{"brokers", 3}});
        createTopic("t", 3, 100,
                    {{"replica_assignment", QJsonArray{QJsonArray{1}, QJsonArray{2}, QJsonArray{3}}}});
        m_group = groupOn(1);
    }
    void init() { QTRY_COMPARE_WITH_TIMEOUT(offsets().pick({"lag", "state"}), m_healthy, 90'000); }

    void oneLeaderlessPartitionSpoilsOnlyItsOwnRowAndReset_data()
    {
        QTest::addColumn<QString>("fault");
        for (const auto* fault : {"freeze", "stop", "kill"})
            QTest::newRow(fault) << fault;
    }
    void oneLeaderlessPartitionSpoilsOnlyItsOwnRowAndReset()
    {
        QFETCH(QString, fault);
        control(3, fault);
        const auto run = offsets();
        const QStringList reset{"--group", m_group,     "--execute", "--observe",
                                "0s",      "--timeout", "6s",        "--topic"};
        const auto all = cliJson("reset", reset + QStringList{"t", "--to-earliest"});
        const auto healthy = cliJson("reset", reset + QStringList{"t:0", "--to-offset", "11"});
        control(3, fault == "freeze" ? "thaw" : "start");
        VERIFY_STATUS(run, 3);
        QCOMPARE(run.pick({"offset", "lag", "state"}), "10 90 ok | 20 80 ok | 30 null no-leader");
        VERIFY_STATUS(all, 1);
        VERIFY_CONTAINS(all.err, "Cannot read the log of t:2");
        VERIFY_STATUS(healthy, 0);
        QCOMPARE(TestStore().get(m_group, "t", 3), "[11,20,30]");
        commit(m_group, "t", {10});
    }

    void aGroupSurvivesItsCoordinatorMoving()
    {
        peer("elect_preferred_leaders");
        const auto group = groupOn(2).toStdString();
        Cluster cluster({address("kafka").toStdString()});
        const auto store = openStore({});
        Snapshot last;
        bool wasStale = false;
        // Polls on one connection, as the window does. The group must never vanish or change.
        const auto poll = [&] {
            ClusterView view(cluster, {3s});
            last = refreshSnapshot(*store, {}, &last, view);
            const auto found = std::ranges::find(last.reading.groups, group, &GroupRows::name);
            if (found == last.reading.groups.end() ||
                found->topics.at(0).partitions.at(1).stored.offset != 20)
                qFatal("the group's offsets were lost");
            wasStale |= found->stale;
            return found->stale ? -1 : found->membership->coordinator.value_or(-1);
        };
        QCOMPARE(poll(), 2);
        control(2, "kill");
        QTRY_VERIFY_WITH_TIMEOUT(poll() % 2 == 1, 90'000);
        QVERIFY(wasStale);
        control(2, "start");
        QTRY_VERIFY_WITH_TIMEOUT((peer("elect_preferred_leaders"), poll() == 2), 90'000);
    }
};

TIDEMARK_SUITE(BrokerFaultsTest)
#include "broker_faults_test.moc"
