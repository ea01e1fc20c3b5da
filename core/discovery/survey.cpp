#include "core/discovery/survey.h"

#include "core/text/words.h"

namespace tidemark {

bool Survey::add(int database, const Cell& cell)
{
    if (!cell.bytes || full() || cell.key.empty() || cell.key.size() + cell.field.size() > 500 ||
        cell.key.contains('\n') || cell.field.contains('\n'))
        return false;
    std::string digits;
    const auto value = unwrap(*cell.bytes, digits);
    const auto name = cell.field.empty() ? cell.key : cell.key + '\n' + cell.field;
    bool plausible = false;
    const auto guesses = guessValues(value.text, topics());
    for (const auto& guess : guesses)
        plausible |= addValue(database, name, value, guess);
    m_cells.push_back({database, name, !guesses.empty()});
    return plausible;
}

bool Survey::addValue(int database, std::string_view name, Unwrapped value, const ValueGuess& guess)
{
    using Slot = NameTemplate::Slot;
    std::vector<ValueEntry> entries;
    std::set<Slot> inValue;
    if (guess.text.empty()) {
        entries.push_back({{.offset = value.text}});
    } else {
        if (constexpr std::size_t mostTemplates = 2000; m_templates.size() == mostTemplates)
            m_templates.clear();
        const auto [known, added] = m_templates.try_emplace(guess.text);
        if (added)
            known->second = ValueTemplate::parse(guess.text).value_or(nullptr);
        if (!known->second || !known->second->read(value.text, entries) || entries.empty())
            return false;
        for (const auto slot : {Slot::Group, Slot::Topic, Slot::Partition}) {
            if (known->second->has(slot))
                inValue.insert(slot);
        }
    }
    if (!guess.topic.empty())
        inValue.insert(Slot::Topic);
    auto common = entries.front().names;
    for (const auto& entry : entries)
        common = {entry.names.group == common.group ? common.group : "",
                  entry.names.topic == common.topic ? common.topic : "",
                  entry.names.partition == common.partition ? common.partition : std::nullopt};
    // A list of one partition would otherwise find its number in any name.
    if (!guess.text.empty() && m_templates.at(guess.text)->isList())
        common.partition.reset();

    bool plausible = false;
    for (const auto& [text, names, rank] : guessNames(name, common, inValue, m_context)) {
        const bool lacksTopic = names.topic.empty() && !inValue.contains(Slot::Topic);
        if (lacksTopic && (guess.weak || (!names.partition && !inValue.contains(Slot::Partition))) &&
            !speaksOfOffsets(name))
            continue;
        auto& candidate = m_candidates[fmt::format("{} {}\n\n{}", database, text, guess.text)];
        if (candidate.families.empty())
            candidate = {database, text, guess};
        candidate.wrappers.insert(value.wrapper);
        for (const auto& entry : entries) {
            const auto all = names.with(entry.names).value_or(names);
            const auto topic = guess.topic.empty() ? all.topic : guess.topic;
            auto& family = candidate.families[{std::string(all.group), std::string(topic)}];
            family.sightings.push_back({static_cast<std::uint32_t>(m_cells.size()), all.partition,
                                        parseNumber<Offset>(entry.names.offset).value_or(-2)});
            family.rank = rank;
            plausible |= all.partition.value_or(0) < topics().partitionsOf(topic);
            ++m_sightings;
        }
    }
    return plausible;
}

} // namespace tidemark
