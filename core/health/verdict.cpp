#include "core/health/verdict.h"

#include "core/text/words.h"

#include <cmath>

namespace tidemark {

std::string_view nameOf(Status status)
{
    constexpr std::array names{"ok",      "catching-up", "too-early",  "unknown", "rewound", "falling-behind",
                               "stopped", "stalled",     "losing-data"};
    return names.at(static_cast<std::size_t>(status));
}

Verdict verdictOf(const RowPath& path)
{
    Verdict verdict;
    bool someNeverCatchUp = false;
    for (const auto& topic : path.topic ? std::span(path.topic, 1) : std::span(path.group->topics)) {
        for (const auto& row : path.row ? std::span(path.row, 1) : std::span(topic.partitions)) {
            const RowPath here{path.snapshot, path.group, &topic, &row};
            const auto& health = here.health();
            verdict.total.add(row);
            if (!verdict.worst.row ||
                std::pair(health.status, lagOf(row)) > std::pair(verdict.status, lagOf(*verdict.worst.row))) {
                verdict.alike = verdict.status == health.status ? verdict.alike : 0;
                verdict.status = health.status;
                verdict.worst = here;
            }
            verdict.alike += health.status == verdict.status ? 1 : 0;
            verdict.moving += health.consumed > 0 && health.status < Status::Stopped ? 1 : 0;
            verdict.age = std::max(verdict.age, health.age);
            verdict.everyAgeKnown &= health.age.has_value();
            verdict.untilCaughtUp = std::max(verdict.untilCaughtUp, health.untilCaughtUp);
            someNeverCatchUp |= !health.untilCaughtUp && health.status != Status::Ok;
            if (health.untilLoss)
                verdict.untilLoss = std::min(*health.untilLoss, verdict.untilLoss.value_or(Millis::max()));
        }
    }
    if (someNeverCatchUp)
        verdict.untilCaughtUp.reset();
    return verdict;
}

static std::string whyOf(const PartitionRow& row, const Health& health)
{
    const auto lag = counted(lagOf(row).value_or(0), "record");
    const auto rate = [](std::optional<float> perSecond) {
        return *perSecond < 10 ? fmt::format("{:.2g}", *perSecond) : grouped(std::llround(*perSecond));
    };
    switch (health.status) {
    case Status::Ok:
        if (health.nothingToRead)
            return "Caught up: what is left is only transaction markers, or records that are not committed.";
        return row.state != State::Ok ? "Nothing is stored, and the partition is empty."
               : lagOf(row) == 0      ? explain(row)
                                      : fmt::format("Keeping pace, {} behind.", lag);
    case Status::CatchingUp:
    case Status::FallingBehind:
        return fmt::format("Reads {} records a second while {} arrive, and is {} behind.",
                           rate(health.consumed), rate(health.produced), lag);
    case Status::TooEarly:
        return fmt::format("It is {} behind, and has not been watched for long enough to say more.", lag);
    case Status::Rewound:
        return fmt::format("The offset went back by {}, so those records are being read again.",
                           grouped(health.fellBy));
    case Status::Stopped:
        return fmt::format("Has no members, and has not moved for {}, with {} to read.",
                           spoken(health.waiting), lag);
    case Status::Stalled:
        return fmt::format("Has not moved for {}, with {} to read.", spoken(health.waiting), lag);
    case Status::Unknown:
    case Status::LosingData: break;
    }
    return explain(row);
}

std::string Verdict::why() const
{
    if (!worst.row)
        return "No offsets are stored.";
    auto sentence = whyOf(*worst.row, worst.health());
    if (total.rows == 1 || !worst.row->partition)
        return sentence;
    if (status == Status::Ok)
        return total.sum == 0 ? "Every partition is caught up."
                              : fmt::format("Every partition keeps pace, {} behind in all.",
                                            counted(total.sum, "record"));
    sentence[0] = static_cast<char>(std::tolower(sentence[0]));
    if (status == Status::Stalled && moving > 0)
        sentence += fmt::format(" It is still reading {}.", counted(moving, "other partition"));
    return fmt::format("{}:{}{}: {}", worst.topic->name, *worst.row->partition,
                       alike > 1 ? fmt::format(" (and {} more)", grouped(alike - 1)) : "", sentence);
}

} // namespace tidemark
