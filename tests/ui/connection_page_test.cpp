#include "core/settings/profile_file.h"
#include "tests/support/stores.h"
#include "tests/support/window.h"
#include "ui/connect/kafka_form.h"
#include "ui/connect/start_page.h"

#include <QApplication>
#include <QClipboard>

using namespace tidemark;
using namespace tidemark::test;

class ConnectionPageTest : public QObject {
    Q_OBJECT

    static void begin(Window& window, const QString& name)
    {
        window.showStart();
        window.click("newConnection");
        window.type("profileName", name);
        window.type("bootstrap", address("kafka"));
    }

private slots:
    void initTestCase()
    {
        qputenv("DBUS_SESSION_BUS_ADDRESS", address("keychain").toUtf8());
        createTopic("orders", 2, 100);
        commit("billing", "orders", {10, 20});
    }

    void discoveryFillsTheFormAndTheDoubledKeyCanBeRepaired()
    {
        redisCli({"-n", "2", "MSET", "billing_orders_0_0", "10", "billing_orders_1_1", "25"});
        Window window;
        begin(window, "found");
        window.trigger("addRedis");
        QCOMPARE(window.focusWidget(), window.find<QLineEdit>("servers"));
        QCOMPARE(window.find<QLineEdit>("servers")->selectedText(), "localhost:6379");
        auto* afterFields = window.focusWidget();
        while (!afterFields->objectName().endsWith("Button"))
            afterFields = afterFields->nextInFocusChain();
        QCOMPARE(afterFields->objectName(), "testButton");
        window.type("servers", address("redis"));
        window.click("discoverButton");
        QTRY_COMPARE(window.text("discoveryStatus"), "Found 1 layout among 2 names.");
        window.click("useLayout");
        QCOMPARE(window.find<QLineEdit>("key")->text(), "{group}_{topic}_{partition}_{partition}");
        window.click("discoverButton");
        QTRY_COMPARE(window.text("discoveryStatus"), "Found 1 layout among 2 names.");
        QCOMPARE(window.find<QPushButton>("useLayout")->text(), "In use");
        window.click("saveButton");
        QTRY_VERIFY(window.findChild<QTableView*>("offsetsTable") &&
                    window.banners().contains("restarts at offset 0"));
        QTRY_COMPARE(window.cells("offsetsTable", {0}).count("billing"), 2);

        window.selectRow("offsetsTable", "billing");
        window.trigger("copyForSpark");
        QCOMPARE(QApplication::clipboard()->text(), R"({"orders":{"0":10,"1":20}})");
        window.trigger("compare");
        QCOMPARE(window.cells("comparison", {0, 1, 2, 3}), "orders:0 10 10 0 | orders:1 20 25 5");
        window.click("closeComparison");

        for (auto* button : window.findChildren<QPushButton*>()) {
            if (button->text().startsWith("Copy to that key"))
                button->click();
        }
        QTRY_VERIFY(window.cells("planTable", {0, 2, 6}).endsWith("orders:1 25 billing_orders_1"));
    }

    void discoveryNeverReplacesASavedStore()
    {
        redisCli({"-n", "4", "MSET", "billing_orders_0", "10", "billing_orders_1", "25"});
        Window window;
        window.openStores({redisStore("/4?key=elsewhere:{topic}:{partition}")});
        QTRY_VERIFY(window.find<QAction>("edit")->isEnabled());
        window.trigger("edit");
        QTRY_VERIFY(window.findChild<QPushButton*>("discoverButton"));
        window.click("discoverButton");
        QTRY_VERIFY(window.text("discoveryStatus").startsWith("Found"));
        window.click("useLayout");
        const auto keys = window.findChildren<QLineEdit*>("key");
        QCOMPARE(keys.size(), 2);
        QCOMPARE(keys.first()->text(), "elsewhere:{topic}:{partition}");
    }

    void anSqlStoresPasswordComesBackFromTheKeychain()
    {
        sql("postgresql",
            R"(CREATE TABLE offsets (topic TEXT, "partition" INT, "offset" BIGINT); INSERT INTO offsets VALUES ('orders', 0, 7))");
        Window window;
        begin(window, "sql");
        window.trigger("removeStore");
        window.trigger("addPostgreSQL");
        window.type("servers", address("postgresql"));
        window.type("user", "etl");
        window.type("password", "sql-s3cret");
        window.click("saveButton");
        QTRY_VERIFY(window.findChild<QTableView*>("offsetsTable"));
        VERIFY_CONTAINS(ask("keychain", "lookup", {"sql"}).toString(), "sql-s3cret");
        Window later;
        later.open(loadProfile("sql").value());
        QTRY_VERIFY(later.findChild<QTableView*>("offsetsTable") &&
                    later.cells("offsetsTable", {0}).contains("orders"));
    }

    void importedPropertiesFillTheFormAndTestSaysWhatIsWrong()
    {
        Window window;
        begin(window, "java");
        window.findChild<ui::KafkaForm*>()->importProperties(writeScratch(
            "client.properties", "security.protocol=SASL_SSL\nsasl.mechanism=PLAIN\nsasl.jaas.config=x."
                                 "PlainLoginModule required username='me' password='pw';"));
        QCOMPARE(window.find<QLineEdit>("saslUser")->text() + window.find<QLineEdit>("saslPassword")->text(),
                 "mepw");
        window.click("testButton");
        QTRY_VERIFY_WITH_TIMEOUT(
            window.text("kafkaStatus").contains("does not speak TLS. Set security.protocol"), 20'000);
    }

    void anImportWaitsForConsentToItsCommands()
    {
        Window window;
        window.showStart();
        window.findChild<ui::StartPage*>()->offerImport(writeScratch(
            "theirs.toml", "[[profile]]\nname = 'theirs'\nbootstrap = 'b'\ntoken_command = 'get-token'"));
        VERIFY_CONTAINS(window.banners(), "theirs runs: get-token");
        QVERIFY(!loadProfile("theirs"));
        window.click("bannerAction");
        QTRY_VERIFY(loadProfile("theirs"));
    }
};

TIDEMARK_SUITE(ConnectionPageTest)
#include "connection_page_test.moc"
