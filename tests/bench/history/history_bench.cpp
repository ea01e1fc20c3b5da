// Prints as JSON what history adds to a refresh, and the size of a simulated week in which every
// group's lag changes at every look. `./dev bench` runs it on the fleet.

#include "core/health/monitor.h"

#include <QCoreApplication>
#include <QFileInfo>

#include <random>
#include <ranges>

using namespace tidemark;

static double medianSeconds(std::vector<Clock::duration> times)
{
    std::ranges::sort(times);
    return times[times.size() / 2] / 1.0s;
}

int main(int argc, char** argv)
{
    const QCoreApplication application(argc, argv);
    Cluster cluster({argv[1]});
    auto now = wallClock() - 8 * 24h;
    std::array<std::vector<Clock::duration>, 2> times;
    std::array monitors{Monitor({}, {.keepHistory = false, .clock = [&] { return now; }}),
                        Monitor({}, {.clock = [&] { return now; }})};
    SharedSnapshot snapshot;
    for (int round = 0; round < 21; ++round, now += 5s) {
        for (const int which : {0, 1}) {
            const auto began = Clock::now();
            ClusterView view(cluster, {});
            snapshot = monitors.at(which).refresh(view, {}, false);
            times.at(which).push_back(Clock::now() - began);
        }
    }

    // Frames that are older than six hours end up one in 15 minutes at most, so looking every two minutes
    // until then leaves the same rows as looking every five seconds.
    std::mt19937 random(1);
    auto reading = snapshot->reading;
    const auto history = History::open("week", "kafka").value();
    Recorder recorder;
    for (const auto end = now + 7 * 24h; now < end; now += end - now > 1h ? 2min : 5s) {
        for (auto& group : reading.groups) {
            for (auto& row :
                 group.topics | std::views::transform(&TopicRows::partitions) | std::views::join) {
                row.stored.offset = *row.stored.offset + 50'000;
                row.end = *row.stored.offset + static_cast<Offset>(random() % 5000);
            }
        }
        recorder.record(*history, reading, snapshot->topicIds, now).value();
    }
    const auto began = Clock::now();
    const auto points =
        history->chart({reading.groups.front().name, "", -1}, snapshot->topicIds).value().lag.size();
    const auto path = QString::fromStdString(History::path());
    fmt::print(R"({{"without": {}, "with": {}, "bytes": {}, "points": {}, "chart ms": {}}})",
               medianSeconds(times[0]), medianSeconds(times[1]),
               QFileInfo(path).size() + QFileInfo(path + "-wal").size(), points, since(began).count());
    std::fflush(stdout);
    std::_Exit(0);
}
