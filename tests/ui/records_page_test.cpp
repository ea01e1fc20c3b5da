#include "tests/support/stores.h"
#include "tests/support/window.h"
#include "ui/records/record_view.h"
#include "ui/records/records_actions.h"
#include "ui/session/session.h"
#include "ui/shell/workspace.h"

#include <QComboBox>
#include <QPlainTextEdit>
#include <QScrollBar>
#include <QTreeWidget>

using namespace tidemark;
using namespace tidemark::test;
using ui::RecordModel;

class RecordsPageTest : public QObject {
    Q_OBJECT

    static void read(Window& window, const QString& topic, const QString& from, const QString& until)
    {
        window.click("recordsButton");
        window.find<QComboBox>("recordsTopics")->setCurrentText(topic);
        window.find<QComboBox>("recordsFrom")->setCurrentText(from);
        window.find<QComboBox>("recordsUntil")->setCurrentText(until);
        window.click("readButton");
    }
    static QString offsets(const Window& window)
    {
        return window.cells("recordsTable", {RecordModel::OffsetColumn});
    }
    static void produce(const QString& topic, const QJsonValue& records)
    {
        peer("produce", {{"topic", topic}, {"records", records}});
    }

private slots:
    void initTestCase()
    {
        createTopic("orders", 1, 0);
        QJsonArray records;
        for (int id = 0; id < 20; ++id)
            records << QJsonObject{
                {"value",
                 id == 13
                     ? "<b>broken"
                     : QString(json(QJsonObject{{"id", id}, {"body", QString("{\"n\":%1}").arg(id * 2)}}))}};
        produce("orders", records);
    }

    void theStuckConsumersBadRecordIsFoundSavedAndSkipped()
    {
        const TestStore redis{TestStore::Kind::RedisString};
        redis.put("billing", "orders", {10});
        Window window;
        window.openStores({redis.text()});
        window.findChild<ui::Workspace*>()->session().setGuardTime(100ms);
        QTRY_COMPARE(window.cells("offsetsTable", {0}), "billing | orders | 0");
        window.selectRow("offsetsTable", "0");
        window.click("viewRecordsButton");
        QTRY_VERIFY(window.text("recordTitle").contains("offset 13"));
        QVERIFY(offsets(window).startsWith("10 | 11"));
        VERIFY_CONTAINS(window.banners(), "1 record in the table cannot be decoded");
        QCOMPARE(window.find<QPlainTextEdit>("recordText")->toPlainText(), "<b>broken");

        window.click("skipThroughButton");
        QTRY_VERIFY(window.text("effect").contains("saved to a file first"));
        QCOMPARE(redis.get("billing", "orders", 1), "[10]");
        window.click("jobStopped");
        window.click("apply");
        QTRY_VERIFY2(window.banners().contains("Saved the 4 records that this skips to "),
                     qPrintable(window.banners() + window.text("placeholderDetail")));
        const auto saved = Run{.out = readFile(window.banners().section("skips to ", 1).section('\n', 0, 0))};
        QCOMPARE(saved.pick({"offset"}), "10 | 11 | 12 | 13");
        QCOMPARE(saved.rows().last()["value"].toString(), "<b>broken");
        QCOMPARE(redis.get("billing", "orders", 1), "[14]");
    }

    void searchesAndAddsAFieldAsAColumn()
    {
        Window window;
        window.openStores({"kafka"});
        read(window, "orders", "earliest", "end");
        window.find<QComboBox>("searchMode")->setCurrentText("Expression");
        window.type("recordsSearch", "value.id = 3");
        VERIFY_CONTAINS(window.text("queryError"), "column 10");
        window.type("recordsSearch", "value.id in [3, 4]");
        QTest::keyClick(window.find<QLineEdit>("recordsSearch"), Qt::Key_Return);
        QTRY_VERIFY(window.text("recordsStatus").startsWith("Finished  ·  2 shown"));

        window.find<ui::RecordView>("recordsTable")->pick(0);
        auto* tree = window.find<QTreeWidget>("jsonTree");
        QTRY_COMPARE(tree->topLevelItemCount(), 2);
        tree->topLevelItem(0)->setExpanded(true);
        tree->setCurrentItem(tree->topLevelItem(0)->child(0));
        window.click("addColumnButton");
        QCOMPARE(window.cells("recordsTable", {RecordModel::OffsetColumn, RecordModel::FirstFieldColumn}),
                 "3 6 | 4 8");
    }

    void followsLetsGoAndPauses()
    {
        createTopic("live", 1, 100);
        Window window;
        window.openStores({"kafka"});
        read(window, "live", "earliest", "Keep following");
        auto* table = window.find<ui::RecordView>("recordsTable");
        auto* scroll = table->verticalScrollBar();
        QTRY_VERIFY(table->model()->rowCount() == 100 && scroll->value() > 0 &&
                    scroll->value() == scroll->maximum());
        scroll->triggerAction(QAbstractSlider::SliderPageStepSub);
        const int place = scroll->value();
        produce("live", 5);
        QTRY_COMPARE(table->model()->rowCount(), 105);
        QCOMPARE(scroll->value(), place);

        window.click("pauseButton");
        QTRY_COMPARE(scroll->value(), scroll->maximum());
        window.click("pauseButton");
        produce("live", 5);
        QTRY_VERIFY(window.text("recordsStatus").contains("5 waiting"));
        QCOMPARE(table->model()->rowCount(), 105);
        window.click("pauseButton");
        QTRY_COMPARE(table->model()->rowCount(), 110);
    }

    void theTableIsBoundedAndTheExportIsNot()
    {
        createTopic("many", 1, 70'000);
        Window window;
        window.openStores({"kafka"});
        read(window, "many", "earliest", "Keep following");
        const auto* model = window.find<ui::RecordView>("recordsTable")->model();
        QTRY_COMPARE_WITH_TIMEOUT(model->index(model->rowCount() - 1, RecordModel::OffsetColumn).data(),
                                  "69,999", 30'000);
        QVERIFY(model->rowCount() <= 50'000);
        VERIFY_CONTAINS(window.text("recordsStatus"),
                        qt(fmt::format("{} shown  ·  {} left out", grouped(model->rowCount()),
                                       grouped(70'000 - model->rowCount()))));
        window.findChild<ui::RecordsActions*>()->exportTo(scratchPath("many.jsonl"));
        QTRY_VERIFY_WITH_TIMEOUT(window.banners().contains("Saved 70,000 records"), 30'000);
        QCOMPARE(readFile(scratchPath("many.jsonl")).count('\n'), 70'000);

        window.type("recordsSearch", "v");
        read(window, "many", "earliest", "end");
        QTRY_VERIFY_WITH_TIMEOUT(
            window.text("recordsStatus").startsWith("Finished  ·  50,000 shown  ·  20,000 left out"), 30'000);
        window.findChild<ui::RecordsActions*>()->exportTo(scratchPath("no/such/folder.csv"));
        QTRY_VERIFY(window.banners().contains("Cannot write"));
    }
};

TIDEMARK_SUITE(RecordsPageTest)
#include "records_page_test.moc"
