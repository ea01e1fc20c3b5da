// Drives the real window through the Offsets or the Records page, and prints as JSON how long
// its event loop was ever held up. `./dev bench` runs it under Xvfb.

#include "app/connection_options.h"
#include "core/platform/platform.h"
#include "ui/offsets/offsets_view.h"
#include "ui/session/session.h"
#include "ui/shell/main_window.h"
#include "ui/shell/workspace.h"

#include <QApplication>
#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QProcess>
#include <QScrollBar>
#include <QWindow>

#include <ctime>
#include <sys/resource.h>

using namespace tidemark;

/// Runs the event loop until `done`, and returns its longest pause in milliseconds.
static std::int64_t spinUntil(const std::function<bool()>& done)
{
    QEventLoop loop;
    QTimer tick;
    Millis longest{};
    auto last = Clock::now();
    tick.setTimerType(Qt::PreciseTimer);
    tick.callOnTimeout([&] {
        longest = std::max(longest, since(std::exchange(last, Clock::now())));
        if (done())
            loop.quit();
    });
    tick.start(2ms);
    loop.exec();
    return longest.count();
}

static void report(const char* name, auto value)
{
    fmt::print("{{\"{}\": {}}}\n", name, value);
    std::fflush(stdout);
}

static void exerciseOffsets(ui::MainWindow& window, bool idling)
{
    auto* table = window.findChild<ui::OffsetsView*>();
    auto* filter = window.findChild<QLineEdit*>("offsetsFilter");
    auto& session = window.findChild<ui::Workspace*>()->session();
    session.setInterval(0s);
    const auto measure = [&](const char* name, const std::function<void()>& action, bool rebuilds = true) {
        const auto before = table->offsets();
        QTimer::singleShot(5ms, table, action);
        auto pause = spinUntil([&, began = Clock::now()] {
            return rebuilds ? table->offsets() != before : since(began) > 50ms;
        });
        pause = std::max(pause, spinUntil([began = Clock::now()] { return since(began) > 150ms; }));
        report(name, pause);
    };
    report("pause loading", spinUntil([&] { return table->model()->rowCount() > 0; }));
    report("rows at", wallClock().time_since_epoch().count());
    report("partitions", table->offsets()->shownPartitions());
    measure("pause expanding all", [&] { table->setAllOpen(true); }, false);
    measure("pause scrolling", [&] { table->verticalScrollBar()->setValue(50'000); }, false);
    measure("pause selecting all", [&] { table->selectAll(); }, false);
    for (int round = 0; round < 5; ++round)
        measure("pause refreshing", [&] { session.refresh(); });
    for (const int column :
         {ui::OffsetsOutline::LagColumn, ui::OffsetsOutline::NameColumn, ui::OffsetsOutline::OffsetColumn})
        measure("pause sorting",
                [&] { table->horizontalHeader()->setSortIndicator(column, Qt::DescendingOrder); });
    for (const auto* text : {"g", "group-01", ""})
        measure("pause filtering", [&] { filter->setText(text); });

    if (!idling)
        return;
    table->clearSelection();
    session.setInterval(5s);
    const auto idle = [&](Millis time) {
        const auto cpuBefore = std::clock();
        QEventLoop loop;
        QTimer::singleShot(time, Qt::PreciseTimer, &loop, &QEventLoop::quit);
        loop.exec();
        return 100'000.0 * static_cast<double>(std::clock() - cpuBefore) / CLOCKS_PER_SEC /
               static_cast<double>(time.count());
    };
    report("cpu while ages arrive", idle(20s));
    for (int round = 0; round < 60 && session.snapshots().front()->quietReads < 3; ++round)
        idle(5s);
    report("quiet at", wallClock().time_since_epoch().count());
    report("cpu percent", idle(60s));
}

static void exerciseRecords(ui::MainWindow& window, const std::string& topic,
                            const std::optional<std::string>& search, const std::optional<std::string>& peer)
{
    const auto* status = window.findChild<QLabel*>("recordsStatus");
    window.findChild<QAction*>("records")->trigger();
    window.findChild<QComboBox*>("recordsTopics")->setCurrentText(QString::fromStdString(topic));
    window.findChild<QComboBox*>("recordsFrom")->setCurrentText(search ? "earliest" : "end");
    window.findChild<QComboBox*>("recordsUntil")->setCurrentText(search ? "end" : "");
    window.findChild<QLineEdit*>("recordsSearch")->setText(QString::fromStdString(search.value_or("")));
    // The first read of the offsets and their ages would be timed as part of a search. Refreshes go on.
    spinUntil([began = Clock::now()] { return since(began) > 3s; });
    std::vector<Millis> times, peerTimes;
    for (int round = 0; round < (search ? 15 : 1); ++round) {
        if (const auto launched = Clock::now(); peer) {
            if (QProcess::execute("sh", {"-c", QString::fromStdString(*peer)}) != 0)
                std::_Exit(1);
            peerTimes.push_back(since(launched));
        }
        const auto began = Clock::now();
        window.findChild<QAction*>("read")->trigger();
        report(search ? "pause searching" : "pause tailing", spinUntil([&] {
                   return search ? status->text().startsWith("Finished") : since(began) > 10s;
               }));
        times.push_back(since(began));
    }
    std::ranges::sort(times);
    std::ranges::sort(peerTimes);
    if (peer)
        report("peer ms", peerTimes[peerTimes.size() / 2].count());
    if (search)
        return report("search ms", times[times.size() / 2].count());
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    report("peak after 10 s", usage.ru_maxrss);
    report("pause tailing", spinUntil([began = Clock::now()] { return since(began) > 20s; }));
    report("records tailed",
           status->text().section(" records at", 0, 0).section(' ', -1).remove(',').toLongLong());
}

int main(int argc, char** argv)
{
    platform::ignoreBrokenPipes();
    Arguments arguments("tidemark-window-bench", "");
    ConnectionOptions connection;
    connection.addTo(arguments);
    std::optional<std::string> topic, search, peer;
    arguments.option("--topic", "TOPIC", topic, "Tail this topic, in place of the Offsets page");
    arguments.option("--search", "TEXT", search, "Search the topic instead");
    arguments.option("--peer", "COMMAND", peer, "Time this before each search");
    bool noIdling = false;
    arguments.flag("--no-idling", noIdling, "Leave out the minutes that measure an idle window");
    if (const auto status = arguments.parse(argc, argv))
        return *status;
    int programOnly = 1;
    const QApplication application(programOnly, argv);
    ui::MainWindow window;
    window.open(connection.resolve().value());
    window.show();
    spinUntil([&] { return window.windowHandle()->isExposed(); });
    report("visible at", wallClock().time_since_epoch().count());
    if (topic)
        exerciseRecords(window, *topic, search, peer);
    else
        exerciseOffsets(window, !noIdling);
    std::_Exit(0);
}
