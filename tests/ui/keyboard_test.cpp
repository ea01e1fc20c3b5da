#include "tests/support/stores.h"
#include "tests/support/window.h"
#include "ui/session/session.h"
#include "ui/shell/workspace.h"

#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QDialog>
#include <QPlainTextEdit>

using namespace tidemark;
using namespace tidemark::test;

class KeyboardTest : public QObject {
    Q_OBJECT

    static void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {})
    {
        QTRY_VERIFY(QApplication::focusWidget());
        QTest::keyClick(QApplication::focusWidget(), key, modifiers);
        QCoreApplication::processEvents();
    }
    /// The object names that Tab visits, until it comes round.
    static QStringList tabStops()
    {
        QStringList names;
        const auto* first = QApplication::focusWidget();
        do {
            names << QApplication::focusWidget()->objectName();
            press(Qt::Key_Tab);
        } while (QApplication::focusWidget() != first && names.size() < 100);
        names.removeAll({});
        return names;
    }

    const TestStore m_redis{TestStore::Kind::RedisString};

private slots:
    void initTestCase()
    {
        createTopic("orders", 1, 0);
        QJsonArray records;
        for (int id = 0; id < 20; ++id)
            records << QJsonObject{{"value", id == 13 ? "broken" : "{}"}};
        peer("produce", {{"topic", "orders"}, {"records", records}});
    }
    void init() { m_redis.put("billing", "orders", {10}); }

    void aStuckConsumerIsFreedAndRewoundWithNoMouse()
    {
        Window window;
        window.openStores({m_redis.text()});
        window.findChild<ui::Workspace*>()->session().setGuardTime(100ms);
        QTRY_COMPARE(window.cells("offsetsTable", {0}), "billing | orders | 0");
        press(Qt::Key_Return);
        press(Qt::Key_Return, Qt::ControlModifier);
        QTRY_VERIFY(window.text("recordTitle").contains("offset 13"));
        const auto apply = [&](const char* outcome) {
            QTRY_VERIFY(window.findChild<QCheckBox*>("jobStopped") &&
                        window.find<QCheckBox>("jobStopped")->isVisible());
            press(Qt::Key_S, Qt::AltModifier);
            QTRY_VERIFY(window.find<QPushButton>("apply")->isEnabled());
            press(Qt::Key_A, Qt::AltModifier);
            QTRY_VERIFY(window.find<QPushButton>("undoNow")->isVisible());
            QCOMPARE(m_redis.get("billing", "orders", 1), outcome);
        };
        press(Qt::Key_K, Qt::ControlModifier);
        apply("[14]");
        press(Qt::Key_Return);
        window.activateWindow();
        QTRY_VERIFY(window.isActiveWindow() && !window.findChild<QDialog*>());
        press(Qt::Key_5, Qt::ControlModifier);
        QTRY_VERIFY(window.find<QAction>("undo")->isEnabled());
        press(Qt::Key_Z, Qt::ControlModifier);
        apply("[10]");
    }

    void skippingFromAGroupsRowSavesItsWorstPartitionsRecords()
    {
        Window window;
        window.openStores({m_redis.text()});
        window.findChild<ui::Workspace*>()->session().setGuardTime(100ms);
        QTRY_COMPARE(window.cells("offsetsTable", {0}), "billing | orders | 0");
        press(Qt::Key_Down);
        press(Qt::Key_K, Qt::ControlModifier);
        QTRY_VERIFY(QApplication::focusWidget() && QApplication::focusWidget()->objectName() == "argument");
        QTest::keyClicks(QApplication::focusWidget(), "13");
        QTRY_VERIFY(window.find<QCheckBox>("jobStopped")->isVisible());
        press(Qt::Key_O, Qt::AltModifier);
        QTRY_VERIFY(window.banners().contains("Saved the 4 records"));
        QCOMPARE(m_redis.get("billing", "orders", 1), "[14]");
    }

    void tabFollowsTheLayout()
    {
        Window window;
        window.openStores({m_redis.text()});
        QTRY_COMPARE(window.cells("offsetsTable", {0}), "billing | orders | 0");
        const auto stops = tabStops().join(' ');
        QVERIFY2(
            stops.startsWith(
                "offsetsFilter onlyProblems exportOffsetsButton more offsetsTable refreshInterval alerts"),
            qPrintable(stops));
        QVERIFY2(stops.endsWith("switcher offsetsButton topicsButton recordsButton jobsButton journalButton"),
                 qPrintable(stops));

        window.find<QPushButton>("alerts")->setFocus();
        press(Qt::Key_Space);
        QVERIFY(tabStops().join(' ').endsWith("alertLag alertAge"));
        press(Qt::Key_Escape);
        QVERIFY(!QApplication::activePopupWidget());
    }

    void anyCellCanBeCopied()
    {
        Window window;
        window.openStores({m_redis.text()});
        QTRY_COMPARE(window.cells("offsetsTable", {0}), "billing | orders | 0");
        for (const auto key : {Qt::Key_Down, Qt::Key_Down, Qt::Key_Down})
            press(key);
        const auto* table = window.find<QTableView>("offsetsTable");
        for (int step = 0;
             step < 10 && table->model()->headerData(table->currentIndex().column(), Qt::Horizontal) != "End";
             ++step)
            press(Qt::Key_Right, Qt::ControlModifier);
        press(Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
        QCOMPARE(QApplication::clipboard()->text(), "20");
    }

    void closingAsksBeforeItStopsAJob()
    {
        Window window;
        window.openStores({m_redis.text()});
        press(Qt::Key_4, Qt::ControlModifier);
        window.trigger("new-job");
        window.find<QPlainTextEdit>("jobText")->setPlainText(
            "topics = ['orders']\ngroup = 'own'\nsink = 'stdout'");
        QTRY_VERIFY(window.find<QPushButton>("startJobButton")->isVisible());
        press(Qt::Key_F5);
        QTRY_COMPARE(m_redis.get("own", "orders", 1), "[20]");
        QVERIFY(!window.close());
        window.click("keepOpen");
        QCOMPARE(window.cells("jobsTable", {1}), "Running");
        QVERIFY(!window.close());
        window.click("closeAnyway");
        QTRY_VERIFY(!window.isVisible());
    }
};

TIDEMARK_SUITE(KeyboardTest)
#include "keyboard_test.moc"
