#include "app/cli/watch_options.h"

namespace tidemark::cli {

void SelectorOptions::addTo(Arguments& arguments)
{
    arguments.option("--group", "GROUP", groups, "Only this group");
    arguments.option("--topic", "TOPIC", topics, "Only this topic");
}

std::vector<Monitor> monitorsFor(const Profile& profile, const Selector& selector)
{
    std::vector<Monitor> monitors;
    monitors.reserve(profile.stores.size());
    for (const auto& store : profile.stores)
        monitors.emplace_back(store, MonitorOptions{selector,
                                                    {profile.stallAfter.value_or(Patience().stallAfter)},
                                                    {1000, 32 << 20, 3s, true}});
    return monitors;
}

} // namespace tidemark::cli
