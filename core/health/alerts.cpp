#include "core/health/alerts.h"

#include "core/text/words.h"

namespace tidemark {

std::string AlertRules::breach(const Verdict& group) const
{
    if (statuses.contains(group.status))
        return group.why();
    if (mostLag && group.total.sum > *mostLag)
        return fmt::format("The lag is {}, over the limit of {}.", grouped(group.total.sum),
                           grouped(*mostLag));
    if (mostAge && group.age > mostAge)
        return fmt::format("The oldest unread record is {} old, over the limit of {}.", spoken(*group.age),
                           spoken(*mostAge));
    return {};
}

std::vector<Alert> Incidents::update(const Snapshot& snapshot, const AlertRules& rules)
{
    std::vector<Alert> alerts;
    for (const auto& group : snapshot.reading.groups) {
        const auto verdict = verdictOf({&snapshot, &group});
        const auto why = group.stale ? "" : rules.breach(verdict);
        const auto open = m_lastBad.find({snapshot.store.text, group.name});
        // Not knowing is not recovering.
        const bool bad = !why.empty() || group.stale || verdict.status == Status::Unknown ||
                         verdict.status == Status::TooEarly;
        if (open == m_lastBad.end() && !why.empty()) {
            m_lastBad[{snapshot.store.text, group.name}] = snapshot.readAt;
            alerts.push_back(
                {group.name.empty() && !group.topics.empty() ? group.topics.front().name : group.name,
                 verdict.status, why});
        } else if (open != m_lastBad.end() && bad) {
            open->second = snapshot.readAt;
        } else if (open != m_lastBad.end() && snapshot.readAt - open->second >= 1min) {
            m_lastBad.erase(open);
        }
    }
    if (snapshot.whole()) {
        std::erase_if(m_lastBad, [&](const auto& open) {
            return open.first.first == snapshot.store.text && !findGroup(snapshot.reading, open.first.second);
        });
    }
    return alerts;
}

} // namespace tidemark
