// The real window, tailing, monitoring and running a job. Each second it prints what it shows as JSON, and
// when its standard input closes it closes as a user would. `./dev soak` runs it and judges the figures.

#include "app/connection_options.h"
#include "core/lag/lag.h"
#include "core/lag/offsets_report.h"
#include "core/platform/platform.h"
#include "core/text/words.h"
#include "ui/jobs/jobs_page.h"
#include "ui/records/record_view.h"
#include "ui/session/session.h"
#include "ui/shell/main_window.h"
#include "ui/shell/workspace.h"

#include <QApplication>
#include <QComboBox>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QLabel>
#include <QPushButton>
#include <QSocketNotifier>

using namespace tidemark;

static QJsonArray rowsOf(const ui::Session& session)
{
    const auto number = [](std::optional<std::int64_t> value) {
        return value ? QJsonValue(qint64(*value)) : QJsonValue();
    };
    QJsonArray rows;
    for (const auto snapshots = session.snapshots();
         const auto& [snapshot, group, topic, row] : allRows(snapshots))
        rows << QJsonObject{{"group", qt(group->name)},
                            {"partition", number(row->partition)},
                            {"offset", number(row->stored.offset)},
                            {"end", number(row->end)},
                            {"lag", number(lagOf(*row))},
                            {"state", qt(nameOf(row->state))},
                            {"stale", group->stale},
                            {"began", number(millisOf(snapshot->beganAt))},
                            {"read", number(millisOf(snapshot->readAt))}};
    return rows;
}

/// Record n of a partition holds its own place, so the table can be checked as it fills.
struct TailCheck {
    std::map<PartitionId, Offset> next;
    qint64 rows = 0, skipped = 0, wrong = 0;

    void add(const Record& record)
    {
        const auto expected = std::exchange(next[record.partition], record.offset + 1);
        const auto place = fmt::format("\"place\": \"{}:{}\"", record.partition, record.offset);
        ++rows;
        skipped += std::max<Offset>(0, record.offset - expected);
        wrong += record.offset < expected || !record.value.value_or("").contains(place) ? 1 : 0;
    }
};

int main(int argc, char** argv)
{
    platform::ignoreBrokenPipes();
    Arguments arguments("tidemark-soak", "");
    ConnectionOptions connection;
    connection.addTo(arguments);
    std::optional<std::string> topic, job;
    arguments.option("--topic", "TOPIC", topic, "Tail this topic");
    arguments.option("--job", "FILE", job, "Run this job");
    if (const auto status = arguments.parse(argc, argv))
        return *status;
    int programOnly = 1;
    const QApplication application(programOnly, argv);
    auto window = std::make_unique<ui::MainWindow>();
    window->open(connection.resolve().value());
    window->show();
    const auto trigger = [&](const char* name) { window->findChild<QAction*>(name)->trigger(); };
    auto& session = window->findChild<ui::Workspace*>()->session();
    session.setInterval(1s);

    TailCheck tail;
    const auto* model = window->findChild<ui::RecordModel*>();
    QObject::connect(model, &QAbstractItemModel::rowsInserted, [&](const QModelIndex&, int first, int last) {
        for (int row = first; row <= last; ++row)
            tail.add(model->recordAt(row)->kept.record());
    });
    window->findChild<QComboBox*>("recordsTopics")->setCurrentText(qt(topic.value()));
    window->findChild<QComboBox*>("recordsFrom")->setCurrentText("earliest");
    trigger("read");
    window->findChild<ui::JobsPage*>()->openFile(qt(job.value()));
    trigger("startJob");

    QTimer pulse, report;
    Millis longestPause{};
    pulse.callOnTimeout([&, last = Clock::now()]() mutable {
        longestPause = std::max(longestPause, since(std::exchange(last, Clock::now())));
    });
    pulse.start(10ms);
    report.callOnTimeout([&, second = std::size_t()]() mutable {
        constexpr std::array pages{"offsets", "topics", "records", "jobs", "journal"};
        trigger(pages.at(second++ / 4 % pages.size()));
        window->findChild<ui::TableView*>("offsetsTable")->selectRow(static_cast<int>(second / 20 % 8));
        const QJsonObject line{
            {"pause", qint64(std::exchange(longestPause, {}).count())},
            {"rows", rowsOf(session)},
            {"job", window->findChild<ui::TableView*>("jobsTable")->model()->index(0, 1).data().toString()},
            {"tail", window->findChild<QLabel*>("recordsStatus")->text()},
            {"tailed", tail.rows},
            {"skipped", tail.skipped},
            {"wrong", tail.wrong}};
        fmt::print("{}\n", QJsonDocument(line).toJson(QJsonDocument::Compact).toStdString());
        std::ignore = std::fflush(stdout);
    });
    report.start(1s);

    QSocketNotifier input(0, QSocketNotifier::Read);
    QObject::connect(&input, &QSocketNotifier::activated, [&] {
        input.setEnabled(false);
        if (!window->close())
            window->findChild<QPushButton*>("closeAnyway")->click();
    });
    const int status = QApplication::exec();
    window.reset();
    std::_Exit(status);
}
