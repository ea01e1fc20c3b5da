#pragma once

#include "app/cli/command.h"
#include "core/health/monitor.h"

namespace tidemark::cli {

/// --group and --topic, as `offsets` takes them.
struct SelectorOptions {
    std::vector<std::string> groups, topics;

    void addTo(Arguments& arguments);
    Selector selector() const { return {{groups.begin(), groups.end()}, {topics.begin(), topics.end()}}; }
};

/// A monitor for each of the profile's stores. With nobody scrolling, they look up every partition's age.
std::vector<Monitor> monitorsFor(const Profile& profile, const Selector& selector,
                                 bool continuesLastRun = false);

/// Refreshes until `decided`, or for `longest`.
std::vector<SharedSnapshot> watch(std::span<Monitor> monitors, const Connection& connection, Millis longest,
                                  const std::function<bool(std::span<const SharedSnapshot>)>& decided);
bool isTooEarly(const GroupRows& group);

} // namespace tidemark::cli
