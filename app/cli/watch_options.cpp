#include "app/cli/watch_options.h"

namespace tidemark::cli {

void SelectorOptions::addTo(Arguments& arguments)
{
    arguments.option("--group", "GROUP", groups, "Only this group");
    arguments.option("--topic", "TOPIC", topics, "Only this topic");
}

std::vector<Monitor> monitorsFor(const Profile& profile, const Selector& selector, bool continuesLastRun)
{
    std::vector<Monitor> monitors;
    monitors.reserve(profile.stores.size());
    for (const auto& store : profile.stores)
        monitors.emplace_back(store,
                              MonitorOptions{.selector = selector,
                                             .patience{profile.stallAfter.value_or(Patience().stallAfter)},
                                             .ages{1000, 32 << 20, 3s, true},
                                             .continuesLastRun = continuesLastRun});
    return monitors;
}

std::vector<SharedSnapshot> watch(std::span<Monitor> monitors, const Connection& connection, Millis longest,
                                  const std::function<bool(std::span<const SharedSnapshot>)>& decided)
{
    const auto began = Clock::now();
    for (bool first = true;; first = false) {
        const auto asked = Clock::now();
        auto view = connection.view();
        std::ranges::for_each(monitors, &Monitor::saveSoon);
        auto snapshots = refreshAll(monitors, view);
        if (decided(snapshots) || since(began) >= longest)
            return snapshots;
        if (first)
            note("Watching until there is enough history for a verdict.");
        connection.wait.pause(std::min(std::max<Millis>(1s, 3 * since(asked)), longest - since(began)));
    }
}

bool isTooEarly(const GroupRows& group)
{
    return std::ranges::any_of(group.topics, [](const TopicRows& topic) {
        return std::ranges::count(topic.health, Status::TooEarly, &Health::status) > 0;
    });
}

} // namespace tidemark::cli
