#include "tests/support/stores.h"
#include "tests/support/window.h"
#include "ui/edit/edit_dialog.h"
#include "ui/edit/plan_outline.h"
#include "ui/offsets/offsets_outline.h"
#include "ui/session/session.h"
#include "ui/shell/workspace.h"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>

using namespace tidemark;
using namespace tidemark::test;

class EditDialogTest : public QObject {
    Q_OBJECT

    void open(Window& window, const TestStore& store, Safety safety = Safety::Normal)
    {
        store.put(m_group, "t", {50, 60});
        window.openStores({store.text()}, safety);
        window.findChild<ui::Workspace*>()->session().setGuardTime(300ms);
        window.type("offsetsFilter", m_group);
        QTRY_COMPARE(window.cells("offsetsTable", {0}), m_group + " | t | 0 | 1");
        window.selectRow("offsetsTable", m_group);
    }
    static bool ready(const Window& window) { return window.find<QPushButton>("share")->isEnabled(); }
    static QString numbers(const Window& window)
    {
        return window.cells("planTable", {ui::PlanOutline::BeforeColumn, ui::PlanOutline::AfterColumn});
    }
    static void applyAndClose(Window& window)
    {
        QVERIFY(!window.find<QPushButton>("apply")->isEnabled());
        window.click("jobStopped");
        window.click("apply");
        QTRY_VERIFY2(window.banners().contains("and read back"), qPrintable(window.banners()));
        window.click("closeEdit");
        QTRY_VERIFY(!window.findChild<ui::EditDialog*>());
    }

    const TestStore m_kafka, m_redis{TestStore::Kind::RedisString};
    QString m_group;

private slots:
    void initTestCase()
    {
        createTopic("t", 2, 0);
        for (const int partition : {0, 1})
            peer("produce", {{"topic", "t"},
                             {"records", 100},
                             {"partition", partition},
                             {"first_time", 1'700'000'000'000LL}});
    }
    void init() { m_group = uniqueGroup() + "x"; }

    void everyStrategyWritesExactlyWhatItPreviewed()
    {
        Window window;
        open(window, m_kafka);
        const auto file = writeScratch("dialog.csv", "t,0,7\nt,1,8\n");
        const std::vector<std::tuple<int, QString, int, int>> choices{{0, "", 0, 0},
                                                                      {1, "", 100, 100},
                                                                      {2, "42", 42, 42},
                                                                      {3, "-2", 40, 40},
                                                                      {5, "2023-11-14 22:13:30", 10, 10},
                                                                      {7, "", 10, 10},
                                                                      {8, file, 7, 8},
                                                                      {6, "15m", 100, 100}};
        for (const auto& [strategy, argument, first, second] : choices) {
            window.click("resetButton");
            window.find<QComboBox>("strategy")->setCurrentIndex(strategy);
            if (!argument.isEmpty())
                window.type("argument", argument);
            QTRY_VERIFY(ready(window));
            QCOMPARE(window.cells("planTable", {ui::PlanOutline::AfterColumn}),
                     QString("%1 | %2").arg(first).arg(second));
            applyAndClose(window);
            QCOMPARE(m_kafka.get(m_group, "t", 2), json(QJsonArray{first, second}));
        }
    }

    void typesAnOffsetIntoItsCellAndUndoesFromTheJournal()
    {
        Window window;
        open(window, m_redis);
        window.selectRow("offsetsTable", "1");
        window.trigger("typeOffset");
        window.type("offsetEditor", "75");
        QTest::keyClick(window.find<QLineEdit>("offsetEditor"), Qt::Key_Return);
        QTRY_VERIFY(ready(window));
        QCOMPARE(window.cells("planTable", {ui::PlanOutline::EffectColumn, ui::PlanOutline::PlaceColumn}),
                 "Skips 15 " + m_group + "_t_1");
        window.type("reason", "bad batch");
        applyAndClose(window);
        QCOMPARE(m_redis.get(m_group, "t", 2), "[50,75]");
        QTRY_COMPARE(window.cells("offsetsTable", {ui::OffsetsOutline::OffsetColumn}), " |  | 50 | 75");

        window.click("journalButton");
        QTRY_COMPARE(window.cells("journalRows", {1, 2, 3}), "60 75 Applied");
        QVERIFY(window.cells("journalTable", {3, 6}).startsWith("reset to offset 75 bad batch"));
        m_redis.put(m_group, "t", {null, 80});
        window.click("undoButton");
        QTRY_COMPARE(window.text("placeholderTitle"), "The offsets have moved");
        window.click("placeholderAction");
        QTRY_VERIFY(ready(window));
        QCOMPARE(numbers(window), "80 60");
        applyAndClose(window);
        QCOMPARE(m_redis.get(m_group, "t", 2), "[50,60]");
    }

    void undoesADeletionFromItsOwnDialog()
    {
        Window window;
        open(window, m_redis);
        window.trigger("deleteOffsets");
        QTRY_VERIFY(ready(window));
        VERIFY_CONTAINS(window.banners(), "deleted offset as 0");
        window.click("jobStopped");
        window.click("apply");
        QTRY_VERIFY(window.find<QPushButton>("undoNow")->isVisible());
        QCOMPARE(m_redis.get(m_group, "t", 2), "[null,null]");
        window.click("undoNow");
        QTRY_COMPARE(numbers(window), "none 50 | none 60");
        VERIFY_CONTAINS(window.text("editScope"), m_group + " on t  ·  Redis at");
        applyAndClose(window);
        QCOMPARE(m_redis.get(m_group, "t", 2), "[50,60]");
    }

    void aCopyWarnsOnceItsSourceHasMoved()
    {
        Window window;
        open(window, m_redis);
        auto& session = window.findChild<ui::Workspace*>()->session();
        session.setGuardTime(1min);
        window.trigger("copyOffsets");
        window.type("toGroup", m_group + "a");
        QTRY_COMPARE(numbers(window), "none 50 | none 60");
        QVERIFY(!window.banners().contains("just moved"));

        m_redis.put(m_group, "t", {55, 60});
        session.refresh();
        QTRY_COMPARE(window.cells("offsetsTable", {ui::OffsetsOutline::OffsetColumn}), " |  | 55 | 60");
        window.type("toGroup", m_group + "b");
        QTRY_COMPARE(numbers(window), "none 55 | none 60");
        VERIFY_CONTAINS(window.banners(), "The source's offsets have just moved");
    }

    void waitsForMembersAndPreviewsAgainIfTheOffsetsMoved()
    {
        Window window;
        open(window, m_redis);
        peer("join", {{"group", m_group}, {"topic", "t"}});
        window.click("resetButton");
        QTRY_VERIFY(ready(window));
        VERIFY_CONTAINS(window.banners(), m_group + "-client");
        QVERIFY(!window.find<QPushButton>("apply")->isEnabled());
        window.click("applyWhenStopped");
        m_redis.put(m_group, "t", {55});
        peer("leave", {{"group", m_group}});
        QTRY_COMPARE(numbers(window), "55 0 | 60 0");
        VERIFY_CONTAINS(window.banners(), "check these new numbers");
        QCOMPARE(m_redis.get(m_group, "t", 2), "[55,60]");
        window.click("applyWhenStopped");
        QTRY_VERIFY(window.banners().contains("and read back"));
        QCOMPARE(m_redis.get(m_group, "t", 2), "[0,0]");
        window.click("closeEdit");

        QTRY_COMPARE(window.cells("offsetsTable", {ui::OffsetsOutline::OffsetColumn}), " |  | 0 | 0");
        m_redis.put(m_group, "t", {56});
        window.trigger("refresh");
        QTRY_VERIFY(window.banners().contains("jumped from 0 to 56"));
    }

    void productionNeedsTheNameAndReadOnlyNeverApplies()
    {
        for (const auto safety : {Safety::Production, Safety::ReadOnly}) {
            Window window;
            open(window, m_kafka, safety);
            window.click("resetButton");
            QTRY_VERIFY(ready(window));
            QVERIFY(!window.find<QPushButton>("applyWhenStopped")->isEnabled());
            window.type("confirmation", m_group);
            QCOMPARE(window.find<QPushButton>("applyWhenStopped")->isEnabled(), safety == Safety::Production);
        }
    }

    void theCopiedCommandPreviewsTheSameEdit()
    {
        Window window;
        open(window, m_redis);
        window.selectRow("offsetsTable", "1");
        window.trigger("copyOffsets");
        QTRY_VERIFY(std::ranges::count(window.findChildren<QLabel*>(), "Say where to", &QLabel::text) == 1);
        window.find<QComboBox>("toStore")->setCurrentText("Kafka");
        window.type("toGroup", "it's new");
        QTRY_VERIFY(ready(window));
        QCOMPARE(numbers(window), "none 60");
        window.trigger("copyCommand");
        const auto command = QApplication::clipboard()->text().replace("tidemark-cli", TIDEMARK_CLI);
        QCOMPARE(
            run("sh", {"-c", command + " --format json"}).pick({"group", "partition", "after", "outcome"}),
            "it's new 1 60 planned");
    }
};

TIDEMARK_SUITE(EditDialogTest)
#include "edit_dialog_test.moc"
