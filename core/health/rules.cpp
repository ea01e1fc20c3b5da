#include "core/health/rules.h"

#include <algorithm>

namespace tidemark {
namespace {

constexpr Millis shortestWindow = 10s, windowStep = 30s, shortestStall = 30s, rewindMemory = 2min;
/// Longer than this between looks, and what happened meanwhile is unknown.
constexpr Millis blindSpell = 3min;
constexpr int commitsForARhythm = 3, risesForADrift = 10;
constexpr double margin = 0.1;

Millis stallLimit(const Trend& trend, const Patience& patience)
{
    const auto rhythm = 3 * trend.longestWait;
    return trend.commits >= commitsForARhythm ? std::max(rhythm, std::min(shortestStall, patience.stallAfter))
                                              : std::max(rhythm, patience.stallAfter);
}

void addCommit(Trend& trend, const Trend::Mark& now, const Patience& patience)
{
    // It grows by steps and fades, so that one long stall does not hide the next.
    if (trend.waitingSince)
        trend.longestWait = std::max(std::min(now.at - *trend.waitingSince, 2 * stallLimit(trend, patience)),
                                     trend.longestWait * 19 / 20);
    const bool rose =
        trend.lastCommit && now.end - now.offset > trend.lastCommit->end - trend.lastCommit->offset;
    trend.risingCommits = rose ? trend.risingCommits + 1 : 0;
    ++trend.commits;
    trend.lastCommit = now;
    if (!trend.nextWindowStart || now.at - trend.nextWindowStart->at >= windowStep) {
        trend.windowStart = trend.nextWindowStart.value_or(now);
        trend.nextWindowStart = now;
    }
}

Status paceOf(const Trend& trend, const Sample& now, const Health& health)
{
    const auto lag = static_cast<double>(trend.lastCommit->end - trend.lastCommit->offset);
    // What arrives within one of the job's own pauses is no backlog.
    const bool backlog =
        lag >= 10 && lag > *health.produced * (std::max<Millis>(trend.longestWait, shortestWindow) / 1.0s);
    if (!backlog || trend.caughtUpAt >= trend.lastCommit->at || now.lag() == 0)
        return Status::Ok;
    if (*health.consumed < *health.produced * (1 - margin) || trend.risingCommits >= risesForADrift)
        return Status::FallingBehind;
    return *health.consumed > *health.produced * (1 + margin) ? Status::CatchingUp : Status::Ok;
}

} // namespace

void Trend::add(const Sample& sample, const Patience& patience)
{
    const Mark now{sample.at, sample.offset, sample.start, sample.end};
    const bool moved = last && last->offset != now.offset, fell = last && now.offset < last->offset;
    const bool blind = last && (now.at - last->at > blindSpell || now.at < last->at);
    if (fell) {
        rewoundAt = now.at;
        fellBy = last->offset - now.offset;
    }
    if (fell || blind) {
        windowStart = nextWindowStart = lastCommit = std::nullopt;
        caughtUpAt.reset();
        risingCommits = 0;
    } else if (moved) {
        addCommit(*this, now, patience);
    }
    // An offset that is the same after a blind spell has not moved during it either.
    const bool caughtUp = sample.lag() == 0 || sample.nothingToRead;
    if (caughtUp)
        waitingSince.reset();
    else if (moved || !waitingSince || waitingSince > now.at)
        waitingSince = now.at;
    caughtUpAt = caughtUp ? now.at : caughtUpAt;
    hadMembers = sample.hasMembers == true || (hadMembers && !moved);
    last = now;
}

Health judge(const Trend& trend, const Sample& now, const Patience& patience)
{
    Health health{.nothingToRead = now.nothingToRead,
                  .waiting = now.at - trend.waitingSince.value_or(now.at)};
    if (const auto& first = trend.windowStart; first && trend.lastCommit->at - first->at >= shortestWindow) {
        const auto perSecond = [&](Offset count) {
            return static_cast<float>(static_cast<double>(count) /
                                      ((trend.lastCommit->at - first->at) / 1.0s));
        };
        health.consumed = perSecond(trend.lastCommit->offset - first->offset);
        health.produced = perSecond(trend.lastCommit->end - first->end);
        if (const auto deleted = perSecond(trend.lastCommit->start - first->start);
            deleted > 0 && now.lag() > 0)
            health.untilLoss = Millis(
                static_cast<std::int64_t>(1000.0 * static_cast<double>(now.offset - now.start) / deleted));
    }
    const bool left = now.hasMembers == false && trend.hadMembers &&
                      health.waiting >= std::min(shortestWindow, patience.stallAfter);
    if (!trend.waitingSince) {
        health.status = Status::Ok;
        health.untilCaughtUp = health.age = 0ms;
    } else if (left || health.waiting > stallLimit(trend, patience)) {
        health.status = now.hasMembers == false ? Status::Stopped : Status::Stalled;
        health.consumed = 0;
    } else if (trend.rewoundAt && now.at - *trend.rewoundAt < rewindMemory) {
        health.status = Status::Rewound;
        health.fellBy = trend.fellBy;
    } else if (health.consumed) {
        health.status = paceOf(trend, now, health);
    } else {
        health.status = trend.caughtUpAt ? Status::Ok : Status::TooEarly;
    }
    if ((health.status == Status::CatchingUp || health.status == Status::Rewound) &&
        health.consumed > health.produced)
        health.untilCaughtUp = Millis(static_cast<std::int64_t>(1000.0 * static_cast<double>(now.lag()) /
                                                                (*health.consumed - *health.produced)));
    return health;
}

} // namespace tidemark
