#include "app/cli/watch_options.h"
#include "core/health/alerts.h"
#include "core/text/numbers.h"
#include "core/text/times.h"
#include "core/text/words.h"

#include <ranges>

namespace tidemark::cli {
namespace {

class CheckCommand final : public Command {
    void declare(Arguments& arguments) override
    {
        m_selection.addTo(arguments);
        arguments.option("--max-lag", "N", m_mostLag, "A group with more lag in all is unhealthy");
        arguments.option("--max-age", "DURATION", m_mostAge,
                         "A group with an older unread record is unhealthy");
        arguments.option("--max-wait", "DURATION", m_longest,
                         "Give up as unknown after watching this long (5m)");
        arguments.flag("--judge-all", m_judgeAll, "Keep watching the others once one group is unhealthy");
        arguments.choice("--format", {"table", "json", "csv"}, m_format, "json is JSON Lines");
        m_connection.addTo(arguments);
    }

    struct Tally {
        bool unhealthy = false, undecided = false, unknown = false;
    };

    bool isUndecided(const GroupRows& group, const Verdict& verdict) const
    {
        return isTooEarly(group) || (m_rules.mostAge && !verdict.everyAgeKnown && verdict.total.complete());
    }

    Tally tallyOf(std::span<const SharedSnapshot> snapshots) const
    {
        Tally tally{.unknown = !troublesOf(snapshots).empty()};
        for (const auto& snapshot : snapshots) {
            for (const auto& group : snapshot->reading.groups) {
                const auto verdict = verdictOf({snapshot.get(), &group});
                tally.unhealthy |= !group.stale && !m_rules.breach(verdict).empty();
                tally.unknown |= verdict.status == Status::Unknown;
                tally.undecided |= isUndecided(group, verdict);
            }
        }
        return tally;
    }

    Result<Exit> run() override
    {
        if (m_mostLag)
            m_rules.mostLag = TRY(parseCount(*m_mostLag, "lag"));
        if (m_mostAge)
            m_rules.mostAge = TRY(parseDuration(*m_mostAge));
        const auto longest = TRY(parseDuration(m_longest.value_or("5m")));
        const auto connection = TRY(connect());
        const auto selector = m_selection.selector();
        m_monitors = monitorsFor(connection.profile, selector, true);

        Tally tally;
        const auto snapshots =
            watch(m_monitors, connection, longest, [&](std::span<const SharedSnapshot> latest) {
                tally = tallyOf(latest);
                return !tally.undecided || (tally.unhealthy && !m_judgeAll);
            });

        auto missing = selector.groups, unseenTopics = selector.topics;
        std::int64_t groups = 0;
        for (const auto& snapshot : snapshots) {
            groups += std::ssize(snapshot->reading.groups);
            for (const auto& group : snapshot->reading.groups) {
                missing.erase(group.name);
                for (const auto& topic : group.topics)
                    unseenTopics.erase(topic.name);
            }
        }
        for (const auto& topic : unseenTopics)
            missing.insert("the topic " + topic);
        std::ignore = print(snapshots); // the verdict is the exit status
        for (const auto& trouble : troublesOf(snapshots))
            note("tidemark-cli: " + trouble.message);
        if (!tally.unknown && (groups == 0 || !missing.empty()))
            note(missing.empty()
                     ? "No offsets found."
                     : fmt::format("No offsets found for {}.", someOf({missing.begin(), missing.end()})));
        return tally.unhealthy                                                       ? Exit::Failed
               : tally.undecided || tally.unknown || groups == 0 || !missing.empty() ? Exit::Partial
                                                                                     : Exit::Done;
    }

    Result<> print(std::span<const SharedSnapshot> snapshots) const
    {
        RowWriter writer(rowFormat(m_format),
                         {"store", "group", "verdict", "status", "lag", "age_ms", "catch_up_ms",
                          "retention_left_ms", "why"},
                         toStandardOutput());
        const auto millis = [](std::optional<Millis> time) { return time ? Field(time->count()) : Field(); };
        for (const auto& snapshot : snapshots) {
            for (const auto& group :
                 snapshot->reading.groups | std::views::filter(std::not_fn(&GroupRows::stale))) {
                const auto verdict = verdictOf({snapshot.get(), &group});
                const auto breach = m_rules.breach(verdict);
                const std::string_view word =
                    !breach.empty()                                                    ? "unhealthy"
                    : verdict.status == Status::Unknown || isUndecided(group, verdict) ? "unknown"
                                                                                       : "healthy";
                writer.add({snapshot->store.text, group.name, word, nameOf(verdict.status),
                            verdict.total.lag(), millis(verdict.reportedAge()), millis(verdict.untilCaughtUp),
                            millis(verdict.untilLoss), breach.empty() ? verdict.why() : breach});
            }
        }
        return writer.finish();
    }

    SelectorOptions m_selection;
    std::optional<std::string> m_mostLag, m_mostAge, m_longest;
    std::string m_format = "table";
    bool m_judgeAll = false;
    AlertRules m_rules;
    std::vector<Monitor> m_monitors;
};

} // namespace

std::unique_ptr<Command> checkCommand()
{
    return std::make_unique<CheckCommand>();
}

} // namespace tidemark::cli
