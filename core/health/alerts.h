#pragma once

#include "core/health/verdict.h"

namespace tidemark {

/// What counts as unhealthy, for alerts and for `check`.
struct AlertRules {
    std::set<Status> statuses{Status::Rewound, Status::FallingBehind, Status::Stopped, Status::Stalled,
                              Status::LosingData};
    std::optional<std::int64_t> mostLag;
    std::optional<Millis> mostAge;

    /// Why the group breaks a rule; empty if it breaks none.
    std::string breach(const Verdict& group) const;
};

struct Alert {
    std::string group;
    Status status = Status::Ok;
    std::string why;
};

/// Gives one alert for each incident. An incident ends once its group has been fine for a minute.
class Incidents {
public:
    std::vector<Alert> update(const Snapshot& snapshot, const AlertRules& rules);

private:
    std::map<std::pair<std::string, std::string>, Timestamp> m_lastBad;
};

} // namespace tidemark
