#include "tests/support/stores.h"
#include "tests/support/window.h"
#include "ui/common/time_chart.h"
#include "ui/offsets/offsets_outline.h"
#include "ui/offsets/offsets_page.h"
#include "ui/session/alerting.h"
#include "ui/session/session.h"
#include "ui/shell/workspace.h"

#include <QProcess>
#include <QSignalSpy>

using namespace tidemark;
using namespace tidemark::test;
using ui::OffsetsOutline;

class HealthViewTest : public QObject {
    Q_OBJECT
private slots:
    void aStallIsShownAnnouncedOnceChartedAndRemembered()
    {
        QProcess bus, listener;
        bus.start("dbus-daemon",
                  {"--session", "--nofork", "--print-address", "--address=unix:path=" + scratchPath("bus")});
        QVERIFY(bus.waitForReadyRead());
        qputenv("DBUS_SESSION_BUS_ADDRESS", bus.readLine().trimmed());
        listener.start("dbus-monitor", {"--session", "interface='org.freedesktop.Notifications'"});
        QVERIFY(listener.waitForReadyRead());

        const TestStore redis{TestStore::Kind::RedisString};
        createTopic("t", 1, 0);
        peer("produce", {{"topic", "t"},
                         {"records", 100},
                         {"first_time", QDateTime::currentMSecsSinceEpoch() - 10'000'000}});
        redis.put("stuck", "t", {40});
        const Profile profile{.kafka{address("kafka").toStdString()},
                              .stores{*StoreSpec::parse(redis.text().toStdString())},
                              .stallAfter = 3s};
        const auto shown = [](const Window& window) {
            return window.cells("offsetsTable", {OffsetsOutline::StatusColumn, OffsetsOutline::AgeColumn})
                .section(" | ", -1);
        };
        {
            Window window;
            window.open(profile);
            window.findChild<ui::Workspace*>()->session().setInterval(1s);
            const QSignalSpy alerts(window.findChild<ui::Alerting*>(), &ui::Alerting::alerted);
            QTRY_COMPARE_WITH_TIMEOUT(shown(window), "Stalled 2 h", 20'000);
            window.selectRow("offsetsTable", "0");
            QTRY_VERIFY(window.text("detailSentence").endsWith("with 60 records to read."));
            QByteArray heard;
            QTRY_VERIFY(heard.append(listener.readAll())
                            .contains("stuck on " + address("kafka").toUtf8() + ": Stalled"));

            QCOMPARE(cliJson("reset", {"--store", redis.text(), "--group", "stuck", "--topic", "t",
                                       "--shift-by", "10", "--execute", "--observe", "0s"})
                         .status,
                     0);
            const auto* chart = window.find<ui::TimeChart>("historyChart");
            QTRY_VERIFY(chart->marks().size() == 1 && chart->lines().at(0).points.back().value == 50);
            QTRY_VERIFY_WITH_TIMEOUT(shown(window).startsWith("Stalled") &&
                                         window.text("detailSentence").contains("50 records"),
                                     30'000);
            QCOMPARE(alerts.size(), 1);

            window.findChild<ui::OffsetsPage*>()->saveReport(scratchPath("report.html"));
            QTRY_VERIFY(readFile(scratchPath("report.html")).contains("<title>Edit 1: shift by 10</title>"));
        }
        Window again;
        again.open(profile);
        QTRY_VERIFY(!shown(again).isEmpty());
        again.selectRow("offsetsTable", "stuck");
        const auto* chart = again.find<ui::TimeChart>("historyChart");
        QTRY_VERIFY(!chart->lines().empty() && chart->lines().at(0).points.size() > 3);
        QCOMPARE(chart->lines().at(0).points.front().value, 60);
        const auto trend = again.find<QTableView>("offsetsTable")
                               ->model()
                               ->index(0, OffsetsOutline::TrendColumn)
                               .data(ui::CellDataRole)
                               .value<ui::TableCell>();
        QCOMPARE(trend.sparkline.front(), 60);
        createTopic("other", 1, 5);
        QCOMPARE(cliJson("reset", {"--store", redis.text(), "--group", "stuck", "--topic", "other",
                                   "--to-earliest", "--execute", "--observe", "0s"})
                     .status,
                 0);
        again.findChild<ui::Workspace*>()->session().refresh();
        QTRY_COMPARE(chart->marks().size(), 2);
        again.selectRow("offsetsTable", "t");
        QTRY_COMPARE(chart->marks().size(), 1);
        for (auto* process : {&listener, &bus}) {
            process->kill();
            process->waitForFinished();
        }
    }
};

TIDEMARK_SUITE(HealthViewTest)
#include "health_view_test.moc"
