#include "core/discovery/judgement.h"

#include "core/text/words.h"

#include <QRegularExpression>

namespace tidemark {
namespace {

/// Larger numbers are times.
constexpr Offset largestLikelyOffset = 1'000'000'000'000;
constexpr double smallChance = 0.002;

struct Fit {
    std::int64_t partitions = 0, strangers = 0, beyond = 0, times = 0;
    double chance = 1;
    bool oneBehind = true;
};

Fit fitOf(const Candidate::Family& family, const std::vector<Watermarks>& log)
{
    Fit fit;
    std::set<PartitionId> seen;
    for (const auto& [cell, partition, number] : family.sightings) {
        if (!seen.insert(partition.value_or(0)).second)
            continue;
        if (partition.value_or(0) >= std::ssize(log)) {
            ++fit.strangers;
            continue;
        }
        const auto end = log[partition.value_or(0)].end;
        ++fit.partitions;
        fit.oneBehind &= number == end.value_or(0) - 1;
        if (number < -1 || (end && number > end)) {
            ++fit.beyond;
            fit.times += number > largestLikelyOffset ? 1 : 0;
        } else if (end) {
            fit.chance *=
                static_cast<double>(*end - std::max<Offset>(number, 0) + 1) / static_cast<double>(*end + 1);
        }
    }
    return fit;
}

Judgement judgeOn(const std::string& topic, const std::vector<Watermarks>& log, const Candidate& candidate,
                  const std::string& group, const Candidate::Family& family, bool named,
                  const NameContext& context)
{
    const auto fit = fitOf(family, log);
    const auto words = fmt::format("{} {}", percentDecoded(candidate.name), group);
    const bool hinted = speaksOfOffsets(words) || context.kafkaGroups.contains(group) ||
                        speaksOfOffsets(qt(candidate.value.text).remove("{offset}").toStdString());
    const bool tracksEnds = fit.chance < smallChance && fit.beyond == 0;
    const bool whole = fit.partitions == std::ssize(log) && fit.strangers == 0;
    const bool numbered = family.sightings.front().partition.has_value();
    const bool structured = candidate.value.text.contains("{partition}") && !candidate.value.weak;
    const bool vouched = hinted || tracksEnds;
    const auto doubt = [&](bool isCounter, std::string why) {
        return Judgement{topic, Confidence::Doubtful, std::move(why), isCounter};
    };

    if (fit.partitions == 0 || (fit.strangers > 0 && (!hinted || fit.strangers > 2 * fit.partitions)) ||
        (!named && !whole))
        return doubt(true, fmt::format("its numbers are not the partitions of {}", topic));
    if (fit.times > 0 || (fit.beyond > 0 && (!named || !numbered || candidate.value.weak ||
                                             (!hinted && (!whole || 2 * fit.beyond > fit.partitions)))))
        return doubt(fit.times > 0, fmt::format("its values are past the end of {}", topic));
    const auto word = context.kafkaGroups.contains(group) ? "" : counterWordIn(words);
    // Counts of records and gauges of the log can match its ends exactly.
    static const QRegularExpression tally("^(count|total)"), gauge("^(lag|hwm|lwm|watermark)"),
        bound(R"((?<![a-z])(end|latest|earliest|high|low|max|min)(?![a-z]))",
              QRegularExpression::CaseInsensitiveOption);
    const bool inGroup = qt(group).contains(qt(word), Qt::CaseInsensitive);
    if (!word.empty() &&
        (qt(word).contains(gauge) || (qt(word).contains(tally) ? !hinted || !inGroup : !vouched)))
        return doubt(true, fmt::format("its name says {}", inQuotes(word)));
    if (!vouched && (!numbered || candidate.value.weak || (!named && !structured && !context.isPath) ||
                     (2 * fit.partitions < std::ssize(log) && !structured)))
        return doubt(true, whole ? "nothing in its name or its values ties it to the log"
                                 : fmt::format("it covers only {} of {}", fit.partitions,
                                               counted(std::ssize(log), "partition")));

    const bool clean = whole && fit.beyond == 0;
    const auto confidence = !named || candidate.value.weak || qt(words).contains(bound) ? Confidence::Possible
                            : clean && (vouched || structured)                          ? Confidence::Sure
                            : clean || (hinted && numbered) || structured               ? Confidence::Likely
                                                                          : Confidence::Possible;
    const double share =
        static_cast<double>(fit.partitions) / static_cast<double>(std::ssize(log) + fit.strangers);
    const double weight = (0.5 + share / 2) * (fit.beyond > 0 ? 0.5 : 1) *
                          (named && numbered && !candidate.value.weak ? 1 : 0.4);
    return {topic, confidence, {}, false, weight, fit.chance, fit.oneBehind};
}

} // namespace

std::vector<Judgement> judgeFamily(const Candidate& candidate, const std::string& group,
                                   const std::string& topic, const Candidate::Family& family,
                                   const NameContext& context, const WatermarkTable& logs)
{
    if (const auto log = logs.find(topic); log != logs.end())
        return {judgeOn(topic, log->second, candidate, group, family, true, context)};
    std::vector<Judgement> fitting;
    for (const auto& [name, log] : logs) {
        if (!topic.empty() || log.size() != family.sightings.size())
            continue;
        if (auto judgement = judgeOn(name, log, candidate, group, family, false, context);
            judgement.confidence != Confidence::Doubtful || judgement.doubt.starts_with("nothing"))
            fitting.push_back(std::move(judgement));
    }
    std::ranges::stable_sort(fitting, {}, [](const Judgement& one) {
        return std::pair(one.confidence == Confidence::Doubtful, one.chance);
    });
    return fitting;
}

} // namespace tidemark
