#include "core/settings/profile_file.h"
#include "tests/support/window.h"
#include "ui/offsets/offsets_page.h"
#include "ui/offsets/offsets_view.h"
#include "ui/outline/list_outline.h"
#include "ui/session/session.h"
#include "ui/shell/workspace.h"

#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QHeaderView>
#include <QScrollBar>

using namespace tidemark;
using namespace tidemark::test;
using ui::OffsetsOutline;

class OffsetsPageTest : public QObject {
    Q_OBJECT

    static QString lags(const Window& window)
    {
        return window.cells("offsetsTable", {OffsetsOutline::NameColumn, OffsetsOutline::LagColumn});
    }
    static QString statuses(const Window& window)
    {
        return window.cells("offsetsTable", {OffsetsOutline::StatusColumn});
    }

private slots:
    void initTestCase()
    {
        createTopic("orders", 2, 2000);
        commit("web", "orders", {1990});
        zkSet({{"/consumers/audit/offsets/orders/0", "2000"}, {"/consumers/audit/offsets/orders/1", "1999"}});
    }
    void init() { redisCli({"MSET", "billing_orders_0", "500", "billing_orders_1", "1000"}); }

    void showsSeveralStoresWithProblemsFirst()
    {
        Window window;
        window.openStores({"kafka", redisStore(), zkStore()});
        QTRY_COMPARE(lags(window), "web ≥ 10 | orders ≥ 10 | 1 – | 0 10 | audit 1 | orders 1 | 0 0 | 1 1 | "
                                   "billing 2,500 | orders 2,500 | 0 1,500 | 1 1,000");
        VERIFY_CONTAINS(window.text("offsetsSummary"), "Lag 2,511, covering only 5 of 6 partitions");

        window.find<ui::OffsetsView>("offsetsTable")
            ->horizontalHeader()
            ->setSortIndicator(OffsetsOutline::LagColumn, Qt::DescendingOrder);
        QTRY_VERIFY(lags(window).startsWith("billing 2,500"));
        window.click("onlyProblems");
        QTRY_COMPARE(lags(window), "web ≥ 10 | orders ≥ 10 | 1 –");
        window.type("offsetsFilter", "ORD bill");
        QTRY_COMPARE(window.text("placeholderTitle"), "Nothing matches");
        window.click("onlyProblems");
        QTRY_COMPARE(lags(window), "billing 2,500 | orders 2,500 | 0 1,500 | 1 1,000");
    }

    void explainsCopiesAndExportsRows()
    {
        Window window;
        window.openStores({redisStore()});
        QTRY_VERIFY(lags(window).startsWith("billing"));
        window.selectRow("offsetsTable", "0");
        QTRY_COMPARE(window.text("detailSentence"),
                     "It is 1,500 records behind, and has not been watched for long enough to say more.");
        auto* table = window.find<ui::OffsetsView>("offsetsTable");
        QTest::keyClick(table, Qt::Key_C, Qt::ControlModifier);
        QTRY_VERIFY(QApplication::clipboard()->text().simplified().endsWith(
            "Redis billing orders 0 500 0 2000 1500 ok"));

        QTest::keyClick(table, Qt::Key_Left);
        QTest::keyClick(table, Qt::Key_Left);
        QCOMPARE(lags(window), "billing 2,500 | orders 2,500");
        window.findChild<ui::OffsetsPage*>()->exportTo(scratchPath("rows.csv"));
        QTRY_VERIFY(window.banners().contains("Saved 2 rows"));
        QCOMPARE(readFile(scratchPath("rows.csv")),
                 cli({"offsets", "-b", address("kafka"), "--store", redisStore(), "--format", "csv"}).out);
    }

    void marksAFrozenStoreStaleAndRecoversByItself()
    {
        Window window(1s);
        window.openStores({"kafka", redisStore()});
        window.findChild<ui::Workspace*>()->session().setInterval(200ms);
        QTRY_VERIFY(lags(window).contains("billing 2,500"));
        control("redis", "freeze");
        QTRY_COMPARE(statuses(window).count("Stale"), 4);
        VERIFY_CONTAINS(window.banners(), "no answer within 1 s");
        commit("web", "orders", {1980});
        QTRY_VERIFY(lags(window).contains("web ≥ 20"));
        QVERIFY(lags(window).contains("billing 2,500"));
        control("redis", "thaw");
        QTRY_COMPARE(statuses(window).count("Stale"), 0);
        QCOMPARE(window.banners(), "");
    }

    void recoversAfterKafkaAndZooKeeperRestart()
    {
        Window window(2s);
        window.openStores({"kafka", zkStore()});
        window.findChild<ui::Workspace*>()->session().setInterval(200ms);
        QTRY_COMPARE(statuses(window).split('|').size(), 8);
        control("zookeeper", "kill");
        control(1, "stop");
        QTRY_COMPARE_WITH_TIMEOUT(statuses(window).count("Stale"), 8, 20'000);
        control("zookeeper", "start");
        control(1, "start");
        QTRY_VERIFY_WITH_TIMEOUT(!statuses(window).contains("Stale") &&
                                     statuses(window).split('|').size() == 8 &&
                                     statuses(window).contains("No commit") && window.banners().isEmpty(),
                                 60'000);
    }

    void aRecreatedTopicShowsItsNewEnd()
    {
        createTopic("again", 1, 100);
        redisCli({"-n", "2", "SET", "g_again_0", "100"});
        Window window;
        window.openStores({redisStore("/2")});
        const auto ends = [&] {
            return window.cells("offsetsTable", {OffsetsOutline::StatusColumn, OffsetsOutline::EndColumn});
        };
        QTRY_VERIFY(ends().endsWith("OK 100"));
        peer("delete_topic", {{"topic", "again"}});
        createTopic("again", 1, 20);
        window.trigger("refresh");
        QTRY_VERIFY(ends().endsWith("Losing data 20"));
    }

    void aHundredThousandRowsRefreshWithoutLosingThePlace()
    {
        createTopic("wide", 100, 0);
        redisCli({"-n", "1", "EVAL",
                  "for g=1000,1999 do for p=0,99 do redis.call('SET','g'..g..'_wide_'..p,0) end end", "0"});
        Window window;
        window.openStores({redisStore("/1")});
        auto* table = window.find<ui::OffsetsView>("offsetsTable");
        QTRY_COMPARE_WITH_TIMEOUT(table->model()->rowCount(), 1000, 30'000);
        table->setAllOpen(true);
        QCOMPARE(table->model()->rowCount(), 102'000);
        const int row = window.selectRow("offsetsTable", "42", window.selectRow("offsetsTable", "g1500"));
        const int onScreen = table->rowViewportPosition(row);

        redisCli({"-n", "1", "MSET", "a-new-group_wide_0", "0", "g1999_wide_3", "7"});
        window.trigger("refresh");
        QTRY_COMPARE_WITH_TIMEOUT(table->model()->rowCount(), 102'102, 30'000);
        QCOMPARE(table->selectedRowNumbers(), std::vector{row + 204});
        QCOMPARE(table->rowViewportPosition(row + 204), onScreen);
        QCOMPARE(window.text("detailTitle"), "g1500  ›  wide  ›  partition 42");
    }

    void theCurrentGroupStaysOpenAsOthersArrive()
    {
        createTopic("slim", 1, 0);
        redisCli({"-n", "7", "SET", "a_slim_0", "0"});
        Window window;
        window.openStores({redisStore("/7")});
        QTRY_COMPARE(window.cells("offsetsTable", {0}), "a | slim | 0");
        window.selectRow("offsetsTable", "a");
        redisCli({"-n", "7", "EVAL", "for g=10,39 do redis.call('SET','g'..g..'_slim_0',0) end", "0"});
        window.trigger("refresh");
        QTRY_VERIFY(window.cells("offsetsTable", {0}).contains("a | slim | g10 | g11"));
    }

    void aVastSelectionStaysOnlyWhileItsRowsDo()
    {
        constexpr int rows = 200'001;
        const auto listOf = [](ui::NodeId first, int step) {
            auto list = std::make_shared<ui::ListOutline>();
            for (int row = 0; row < rows; ++row)
                list->addRow(first + static_cast<ui::NodeId>(step) * row, {{}});
            return list;
        };
        ui::OutlineView view("vast", {{"Name", 0}});
        view.setOutline(listOf(1, 1));
        view.selectNode(5);
        view.selectAll();
        view.setOutline(listOf(rows, -1));
        QCOMPARE(std::ssize(view.selectedRowNumbers()), rows);
        view.setOutline(listOf(2, 1));
        QCOMPARE(view.selectedRowNumbers(), std::vector{3});
    }

    void theTopicsPageLeadsToTheGroupsThatReadATopic()
    {
        Window window;
        window.openStores({redisStore()});
        window.click("topicsButton");
        window.type("topicsFilter", "orders");
        QTRY_COMPARE(window.cells("topicsTable", {0, 2, 3, 6, 7, 8}),
                     "orders 2 1 broker 4,000 1 | 0 Broker 1 2,000 2,000 | 1 Broker 1 2,000 2,000");
        window.selectRow("topicsTable", "1");
        QTRY_COMPARE(window.cells("readersTable", {0, 1, 3}), "billing Redis 1,000");
        window.selectRow("readersTable", "billing");
        QTest::keyClick(window.find<QTableView>("readersTable"), Qt::Key_Return);
        QTRY_COMPARE(window.text("detailTitle"), "billing  ›  orders  ›  partition 1");
    }

    void theFormTestsSavesAndConnects()
    {
        Window window;
        window.showStart();
        window.click("newConnection");
        window.type("profileName", "<b>mine</b>");
        window.type("bootstrap", "not a host");
        VERIFY_CONTAINS(window.text("kafkaStatus"), "host:port");
        window.type("bootstrap", address("kafka"));
        window.trigger("removeStore");
        window.trigger("addRedis");
        window.type("servers", address("secure_redis"));
        window.type("key", "{topic}#{partition}");
        window.type("password", "wrong");
        window.click("testButton");
        QTRY_VERIFY(window.text("storeStatus").contains("password is wrong"));
        VERIFY_CONTAINS(window.text("kafkaPassed"), "1 broker can be reached");

        peer("redis_cli", {{"server", "secure_redis"},
                           {"arguments", QJsonArray{"MSET", "orders#0", "1", "orders#1", "2"}}});
        const auto password = peer("secrets")["redisPassword"].toString();
        window.type("password", password);
        window.click("testButton");
        QTRY_COMPARE(window.text("storeStatus"), "Found 2 partitions: orders.");
        window.click("saveButton");
        QTRY_VERIFY(window.findChild<ui::OffsetsView*>() && lags(window).startsWith("(no group) 3,997"));
        QCOMPARE(qt(loadProfile("<b>mine</b>")->stores.at(0).text),
                 "redis://" + address("secure_redis") + "?key={topic}%23{partition}");
        QVERIFY(!readFile(qt(profilesPath())).contains(password.toUtf8()));

        window.trigger("disconnect");
        window.click("openProfile");
        // There is no keychain, so it asks.
        QTRY_VERIFY(window.findChild<QLineEdit*>("secret"));
        window.type("secret", password);
        window.click("unlockButton");
        QTRY_VERIFY(window.findChild<ui::OffsetsView*>() && lags(window).startsWith("(no group) 3,997"));
        QTRY_VERIFY(window.banners().contains("no keychain"));
    }
};

TIDEMARK_SUITE(OffsetsPageTest)
#include "offsets_page_test.moc"
