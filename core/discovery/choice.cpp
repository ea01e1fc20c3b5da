// Picks, from overlapping candidates, the few that explain the cells best.

#include "core/discovery/judgement.h"
#include "core/text/words.h"

#include <QRegularExpression>
#include <queue>
#include <ranges>

namespace tidemark {
namespace {

constexpr std::size_t mostSuggestedTopics = 3, mostPins = 8, mostDoubtful = 20;

struct Judged {
    const std::string* group;
    const Candidate::Family* family;
    bool namesTopic;
    std::vector<Judgement> judgements;

    const Judgement& best() const { return judgements.front(); }
    bool believed() const { return best().confidence != Confidence::Doubtful; }
};

struct Contender {
    const Candidate* candidate;
    std::vector<Judged> families; ///< The best first.
};

class Chooser {
public:
    Chooser(const StoreSpec& address, const Survey& survey, const WatermarkTable& logs)
        : m_address(address), m_cells(survey.cells()), m_explained(m_cells.size())
    {
        for (const auto& candidate : survey.candidates() | std::views::values) {
            Contender contender{&candidate};
            for (const auto& [owner, family] : candidate.families) {
                if (auto judged =
                        judgeFamily(candidate, owner.first, owner.second, family, survey.context(), logs);
                    !judged.empty())
                    contender.families.push_back(
                        {&owner.first, &family, !owner.second.empty(), std::move(judged)});
            }
            std::ranges::stable_sort(contender.families, std::greater(), [](const Judged& judged) {
                return std::pair(judged.best().weight, judged.family->rank);
            });
            if (!contender.families.empty())
                m_contenders.push_back(std::move(contender));
        }
        std::ranges::sort(m_contenders, {}, [](const Contender& one) {
            return std::tie(one.candidate->database, one.candidate->name, one.candidate->value.text);
        });
    }

    /// The best for what is still unexplained, over and over. A score can only fall, so most stay unchecked.
    std::vector<Proposal> choose(bool believed)
    {
        std::priority_queue<std::pair<double, std::ptrdiff_t>> queue;
        for (std::ptrdiff_t index = 0; index < std::ssize(m_contenders); ++index)
            queue.emplace(scoreOf(m_contenders[index], believed), -index);
        std::vector<Proposal> proposals;
        while (!queue.empty() && queue.top().first > 0 && (believed || proposals.size() < mostDoubtful)) {
            const auto [last, index] = queue.top();
            queue.pop();
            if (const auto score = scoreOf(m_contenders[-index], believed); score < last)
                queue.emplace(score, index);
            else
                propose(m_contenders[-index], believed, proposals);
        }
        return proposals;
    }

private:
    bool isOpen(const Judged& judged, bool believed) const
    {
        return judged.believed() == believed &&
               std::ranges::none_of(judged.family->sightings,
                                    [&](const auto& sighting) { return m_explained[sighting.cell]; });
    }

    double scoreOf(const Contender& contender, bool believed) const
    {
        // A cell that reads in two ways under one template counts once.
        std::unordered_map<std::uint32_t, std::pair<const Judged*, double>> cells;
        for (const auto& judged : contender.families) {
            const auto worth = std::max(judged.best().weight, 0.1) * (1 + judged.family->rank / 200.0) *
                               (1.001 - judged.best().chance / 1000);
            for (const auto& sighting : isOpen(judged, believed) ? std::span(judged.family->sightings)
                                                                 : std::span<Candidate::Sighting>()) {
                auto& [first, sum] = cells.try_emplace(sighting.cell, &judged, 0).first->second;
                sum += first == &judged || contender.candidate->value.text.contains("...") ? worth : 0;
            }
        }
        double score = 0;
        for (const auto& cell : cells | std::views::values)
            score += cell.second;
        return score;
    }

    std::vector<const Judged*> claim(const Contender& contender, bool believed)
    {
        const bool list = contender.candidate->value.text.contains("...");
        std::vector<const Judged*> claimed;
        const auto mark = [&](const Judged* judged) {
            for (const auto& sighting : judged->family->sightings)
                m_explained[sighting.cell] = true;
        };
        for (const auto& judged : contender.families) {
            if (isOpen(judged, believed)) {
                claimed.push_back(&judged);
                if (!list)
                    mark(&judged);
            }
        }
        std::ranges::for_each(claimed, mark);
        return claimed;
    }

    /// A cell that the pattern would take in as a row, though it is not one of the layout's.
    const Survey::Seen* strayIn(const Contender& contender, std::span<const Names> pins) const
    {
        std::vector<bool> own(m_cells.size());
        for (const auto& judged : contender.families) {
            for (const auto& sighting : judged.family->sightings)
                own[sighting.cell] = own[sighting.cell] || !judged.best().isCounter;
        }
        const auto& candidate = *contender.candidate;
        const auto parts = split(candidate.name, '\n');
        const auto key = NameTemplate::parse(parts.front()).value_or(NameTemplate());
        const auto field = NameTemplate::parse(parts.back()).value_or(NameTemplate());
        for (std::size_t index = 0; index < m_cells.size(); ++index) {
            const auto& cell = m_cells[index];
            if (own[index] || cell.database != candidate.database ||
                (!cell.hasNumbers && candidate.name.contains("{topic}")))
                continue;
            const auto names = split(cell.name, '\n');
            const auto takesIn = [&](const Names& pin) {
                return key.matches(names.front(), pin) &&
                       (parts.size() == 1 || names.size() == 1 || field.matches(names.back(), pin));
            };
            if (std::ranges::any_of(pins, takesIn))
                return &cell;
        }
        return nullptr;
    }

    /// A pattern that would also take in counters, or a whole database, is pinned to its groups or else its
    /// topics.
    void propose(const Contender& contender, bool believed, std::vector<Proposal>& proposals)
    {
        const auto claimed = claim(contender, believed);
        const auto& name = contender.candidate->name;
        const auto pinOf = [&](const Judged* judged) {
            return name.contains("{group}")
                       ? Names{*judged->group}
                       : Names{.topic = name.contains("{topic}") ? judged->best().topic : std::string_view()};
        };
        std::vector<Names> pins;
        for (const auto* judged : claimed) {
            if (pins.size() <= mostPins && std::ranges::count(pins, pinOf(judged)) == 0)
                pins.push_back(pinOf(judged));
        }
        const auto* stray = pins.size() <= mostPins ? strayIn(contender, std::array<Names, 1>()) : nullptr;
        const bool pinned = pins.size() <= mostPins &&
                            (name.starts_with("{group}\n") || (stray && !strayIn(contender, pins)));
        for (const auto& pin : pinned ? pins : std::vector<Names>(1)) {
            auto own = claimed;
            std::erase_if(own, [&](const Judged* judged) { return pinned && pinOf(judged) != pin; });
            const auto& first = *own.front();
            const auto rivals =
                std::ranges::count(first.judgements, first.best().confidence, &Judgement::confidence);
            for (std::size_t choice = 0;
                 choice < std::min<std::size_t>(rivals, believed ? mostSuggestedTopics : 1); ++choice) {
                auto proposal = describe(*contender.candidate, own, pin, choice);
                if (proposal && pinned && stray && believed)
                    proposal->remarks.push_back(fmt::format(
                        "It names the {}, because the pattern alone also matches {}.",
                        pin.group.empty() ? "topic" : "group", inQuotes(split(stray->name, '\n').front())));
                if (proposal)
                    proposals.push_back(std::move(*proposal));
            }
        }
    }

    Result<Proposal> describe(const Candidate& candidate, std::span<const Judged* const> families,
                              const Names& pin, std::size_t choice) const
    {
        const auto& first = *families.front();
        const bool needsTopic = !first.namesTopic || !candidate.value.topic.empty() || !pin.topic.empty();
        const bool numbered = first.family->sightings.front().partition.has_value();
        const auto names = split(candidate.name, '\n');
        const bool redis = m_address.kind == StoreKind::Redis;
        std::vector<std::string> options;
        for (const auto& [option, text] :
             {std::pair<const char*, std::string>("key", redis ? names[0] : ""),
              {"field", std::string(names.size() > 1 ? names[1] : "")},
              {"value", percentEncoded(candidate.value.text)},
              {"encoding",
               std::string(candidate.wrappers.contains(Wrapper::None) || candidate.wrappers.size() > 1
                               ? ""
                               : nameOf(*candidate.wrappers.begin()))},
              {"group", percentEncoded(pin.group)},
              {"topic", needsTopic ? first.judgements[choice].topic : ""},
              {"partition", numbered ? "" : "0"}}) {
            if (!text.empty())
                options.push_back(fmt::format("{}={}", option, text));
        }
        Proposal proposal{
            TRY(m_address.withLayout(redis ? fmt::format("/{}", candidate.database) : names[0], options)),
            Confidence::Doubtful};
        bool oneBehind = true;
        for (const auto* judged : families) {
            // Another group's offsets may fit other topics, or fewer.
            const auto same =
                std::ranges::find(judged->judgements, first.judgements[choice].topic, &Judgement::topic);
            if (choice > 0 && same == judged->judgements.end())
                continue;
            const auto& judgement = choice > 0 ? *same : judged->best();
            proposal.confidence = std::max(proposal.confidence, judgement.confidence);
            proposal.topics.insert(judgement.topic);
            proposal.groups.insert(*judged->group);
            proposal.offsets += std::ssize(judged->family->sightings);
            oneBehind &= judgement.oneBehind;
        }
        proposal.groups.erase("");
        if (!first.believed())
            proposal.remarks.push_back(fmt::format("Probably not offsets: {}.", first.best().doubt));
        else if (!first.namesTopic)
            proposal.remarks.push_back(fmt::format(
                "It names no topic. {} has these partitions and offsets{}.", first.judgements[choice].topic,
                first.judgements.size() > 1 ? fmt::format(", as do {}; check which the job reads",
                                                          counted(std::ssize(first.judgements) - 1, "other"))
                                            : ""));
        static const QRegularExpression serial(R"([/:](\d+)(?:$|[/:\n]))");
        if (const auto number = serial.match(qt(candidate.name)); number.hasMatch() && first.believed()) {
            proposal.confidence = Confidence::Possible;
            proposal.remarks.push_back(fmt::format(
                "If {} in its name is a batch's number or a date, this string will soon be out of date.",
                number.captured(1).toStdString()));
        }
        if (oneBehind && first.believed())
            proposal.remarks.emplace_back("Every partition is exactly 1 behind. If the job stores the last "
                                          "offset it processed, add meaning=last.");
        return proposal;
    }

    const StoreSpec& m_address;
    const std::vector<Survey::Seen>& m_cells;
    std::vector<Contender> m_contenders;
    std::vector<bool> m_explained;
};

} // namespace

void chooseLayouts(const StoreSpec& address, const Survey& survey, const WatermarkTable& logs,
                   Discovery& found)
{
    Chooser chooser(address, survey, logs);
    found.proposals = chooser.choose(true);
    found.doubtful = chooser.choose(false);
}

} // namespace tidemark
