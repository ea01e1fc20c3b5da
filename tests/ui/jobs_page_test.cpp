#include "tests/support/stores.h"
#include "tests/support/window.h"
#include "ui/common/time_chart.h"
#include "ui/records/record_view.h"
#include "ui/session/session.h"
#include "ui/shell/workspace.h"

#include <QComboBox>
#include <QPlainTextEdit>

using namespace tidemark;
using namespace tidemark::test;

class JobsPageTest : public QObject {
    Q_OBJECT
private slots:
    void aJobIsWrittenPreviewedSteppedAndStopped()
    {
        const TestStore redis{TestStore::Kind::RedisString};
        createTopic("t", 1, 10);
        redis.put("g", "t", {2});
        Window window;
        window.openStores({redis.text()});
        window.findChild<ui::Workspace*>()->session().setGuardTime(50ms);
        window.click("jobsButton");
        window.trigger("new-job");
        auto* editor = window.find<QPlainTextEdit>("jobText");
        editor->setPlainText("topics = ['t']\nsink = 'nowhere'");
        VERIFY_CONTAINS(window.text("jobError"), "Line 2: Bad sink");
        QVERIFY(!window.find<QPushButton>("startJobButton")->isEnabled());

        editor->clear();
        editor->insertPlainText(
            "topics = ['t']\ngroup = 'g'\nsink = 'stdout'\nbatch_size = 3\nbatch_interval = '50ms'");
        window.click("saveJobButton");
        QTRY_VERIFY(readFile(scratchPath("config/tidemark/jobs/new-job.toml")).contains("batch_size = 3"));
        window.click("previewJobButton");
        QTRY_VERIFY(window.find<QPlainTextEdit>("jobOutput")->toPlainText().startsWith("v2\nv3"));
        QCOMPARE(redis.get("g", "t", 1), "[2]");

        window.click("stepJobButton");
        QTRY_VERIFY(window.banners().contains("another program stored"));
        window.click("bannerAction");
        QTRY_COMPARE(window.cells("batchesTable", {0, 2, 6}), "1 3 t:0 2..5");
        QTRY_COMPARE(window.cells("jobsTable", {0, 1}), "new-job Paused");
        QCOMPARE(redis.get("g", "t", 1), "[5]");
        VERIFY_CONTAINS(window.banners(), "At least once");

        window.click("startJobButton");
        QTRY_COMPARE(window.cells("batchesTable", {6}), "t:0 8..10 | t:0 5..8 | t:0 2..5");
        QCOMPARE(window.find<ui::TimeChart>("jobLagChart")->lines().at(0).points.at(1).value, 2);
        window.click("stopJobButton");
        QTRY_COMPARE(window.cells("jobsTable", {1}), "Stopped");
    }

    void recordsAreReplayedAndOneIsEditedAndProduced()
    {
        createTopic("from", 1, 3);
        createTopic("to", 1, 0);
        const auto written = [] {
            return run("kcat", {"-C", "-q", "-e", "-b", address("kafka"), "-t", "to", "-f", "%s "}).out;
        };
        Window window;
        window.openStores({"kafka"});
        window.click("recordsButton");
        window.find<QComboBox>("recordsTopics")->setCurrentText("from");
        window.click("readButton");
        auto* table = window.find<ui::RecordView>("recordsTable");
        QTRY_COMPARE(table->model()->rowCount(), 3);
        const auto writeTo = [&](const QString& result) {
            window.type("toTopic", "to");
            QTRY_VERIFY(window.find<QPushButton>("writeRecords")->isEnabled());
            window.click("writeRecords");
            QTRY_VERIFY(window.banners().contains(result));
            QVERIFY(!window.find<QPushButton>("writeRecords")->isEnabled());
            window.click("closeWrite");
        };
        window.trigger("replay");
        writeTo("Replayed 3 records");
        table->pick(1);
        QTRY_VERIFY(window.find<QAction>("editRecord")->isEnabled());
        window.trigger("editRecord");
        window.find<QPlainTextEdit>("editedValue")->setPlainText("mended");
        writeTo("Wrote 1 record");
        QCOMPARE(written(), "v0 v1 v2 mended ");

        window.find<QComboBox>("recordsFrom")->setCurrentText("-1");
        window.find<QComboBox>("recordsUntil")->setCurrentText("end");
        window.click("readButton");
        QTRY_VERIFY(window.text("recordsStatus").startsWith("Finished  ·  1 shown"));
        peer("produce", {{"topic", "from"}, {"records", 1}});
        window.trigger("replay");
        writeTo("Replayed 1 record");
        QCOMPARE(written(), "v0 v1 v2 mended v2 ");
    }

    void aReplayOnProductionNeedsTheTargetsName()
    {
        createTopic("source", 1, 1);
        createTopic("target", 1, 0);
        Window window;
        window.openStores({"kafka"}, Safety::Production);
        window.click("recordsButton");
        window.find<QComboBox>("recordsTopics")->setCurrentText("source");
        window.click("readButton");
        QTRY_COMPARE(window.find<ui::RecordView>("recordsTable")->model()->rowCount(), 1);
        window.trigger("replay");
        window.type("toTopic", "target");
        QTRY_VERIFY(window.find<QLineEdit>("confirmation")->isVisible());
        for (const QString name : {"source", "target"}) {
            window.find<QLineEdit>("confirmation")->setText(name);
            QCOMPARE(window.find<QPushButton>("writeRecords")->isEnabled(), name == "target");
        }
    }
};

TIDEMARK_SUITE(JobsPageTest)
#include "jobs_page_test.moc"
