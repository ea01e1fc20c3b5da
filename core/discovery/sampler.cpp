#include "core/discovery/sampler.h"

#include "core/discovery/guesses.h"
#include "core/text/words.h"

namespace tidemark {

constexpr int looksPerKind = 32, looksPerPrefix = 2000;
constexpr std::int64_t mostBlindLooks = 30'000, mostMisses = 200'000, mostMissedBytes = 64 << 20;

std::size_t KeySampler::kindOf(std::string_view key) const
{
    std::size_t hash = 0;
    const auto mix = [&](char c) { hash = hash * 1'000'003 + static_cast<unsigned char>(c); };
    for (const auto* at = key.begin(); at != key.end();) {
        const std::string_view word(at, std::max(at + 1, std::find_if_not(at, key.end(), isWordCharacter)));
        at = word.end();
        const auto digits = std::ranges::count_if(word, isDigit);
        const auto isHex = [](char c) { return std::isxdigit(static_cast<unsigned char>(c)) != 0; };
        if (digits == 0 || parseNumber<PartitionId>(word).value_or(INT32_MAX) < m_topics.mostPartitions())
            std::ranges::for_each(word, mix);
        else if (word.size() >= 12 || std::ranges::all_of(word, isHex))
            mix('#');
        else
            std::ranges::for_each(word, [&](char c) { isDigit(c) ? void() : mix(c); });
    }
    return hash;
}

KeySampler::Advice KeySampler::advise(std::string_view key)
{
    const auto id = kindOf(key);
    const auto known = m_kinds.find(id);
    if (known != m_kinds.end() && known->second.fruitful)
        return Advice::Look;
    if (known != m_kinds.end() && known->second.asked >= looksPerKind)
        return known->second.answered < known->second.asked ? Advice::Later : Advice::Pass;

    const auto prefix =
        std::hash<std::string_view>()({key.begin(), std::ranges::find_if_not(key, isWordCharacter)});
    if (m_blindLooks < mostBlindLooks && m_missedBytes < mostMissedBytes &&
        ++m_looksByPrefix[prefix] <= looksPerPrefix) {
        ++m_blindLooks;
    } else if (m_misses > mostMisses || m_missedBytes > 4 * mostMissedBytes ||
               (m_topics.findIn(key).empty() && !speaksOfOffsets(key))) {
        ++m_unsampled;
        return Advice::Pass;
    }
    ++m_kinds[id].asked;
    return Advice::Look;
}

void KeySampler::learn(std::string_view key, bool heldOffsets, std::int64_t bytes)
{
    auto& kind = m_kinds[kindOf(key)];
    ++kind.answered;
    kind.fruitful |= heldOffsets;
    m_misses += heldOffsets ? 0 : 1;
    m_missedBytes += heldOffsets ? 0 : bytes;
}

} // namespace tidemark
