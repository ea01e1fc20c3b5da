#include "core/discovery/guesses.h"
#include "core/text/words.h"

#include <ranges>

namespace tidemark {

namespace {

/// A number or a topic, and the text that follows it.
struct Token {
    std::string_view text;
    bool isTopic = false;
    std::string_view after;
};

/// Empty for prose, addresses and decimals.
std::vector<Token> tokensOf(std::string_view value, const TopicFinder& finder)
{
    constexpr std::size_t longestGap = 40, mostTokens = 60;
    const auto topics = finder.findIn(value.substr(0, 8192));
    auto topic = topics.begin();
    std::vector<Token> tokens;
    for (const auto* at = value.begin(); at != value.end();) {
        topic =
            std::find_if(topic, topics.end(), [&](std::string_view found) { return found.begin() >= at; });
        const bool isTopic = topic != topics.end() && topic->begin() == at;
        const bool negative = *at == '-' && at != value.begin() && !isWordCharacter(at[-1]) &&
                              at + 1 != value.end() && isDigit(at[1]);
        if (isTopic || isDigit(*at) || negative) {
            const std::string_view text(at, isTopic ? topic->end()
                                                    : std::find_if_not(at + 1, value.end(), isDigit));
            at = text.end();
            tokens.push_back({text, isTopic, text.substr(text.size())});
            // The start of a long list shows its shape, and its last item how it ends.
            if (tokens.size() == mostTokens) {
                tokens.back().after = {std::find_if(value.rbegin(), value.rend(), isDigit).base(),
                                       value.end()};
                break;
            }
            continue;
        }
        ++at;
        if (!tokens.empty())
            tokens.back().after = {tokens.back().after.begin(), at};
        if ((tokens.empty() ? std::string_view(value.begin(), at) : tokens.back().after).size() > longestGap)
            return {};
    }
    const auto isDecimal = [](const Token& token) { return !token.isTopic && token.after == "."; };
    return std::ranges::any_of(tokens, isDecimal) ? std::vector<Token>() : tokens;
}

bool repeatsEvery(std::span<const Token> tokens, std::size_t period)
{
    for (std::size_t index = period; index < tokens.size(); ++index) {
        const auto &token = tokens[index], &model = tokens[index - period];
        if (token.isTopic != model.isTopic || (index + 1 < tokens.size() && token.after != model.after))
            return false;
    }
    return tokens.size() % period == 0;
}

/// The first number is the partition, in a list; the one at `offset` is the offset.
std::string itemOf(std::span<const Token> tokens, std::size_t offset, bool withPartition)
{
    std::string text;
    for (std::size_t index = 0; index < tokens.size(); ++index) {
        text += tokens[index].isTopic                 ? "{topic}"
                : index == offset                     ? "{offset}"
                : std::exchange(withPartition, false) ? "{partition}"
                                                      : "<n>";
        text += index + 1 < tokens.size() ? tokens[index].after : "";
    }
    return text;
}

void guessList(std::string_view value, std::span<const Token> tokens, std::string_view topic,
               std::vector<ValueGuess>& guesses)
{
    constexpr std::size_t longestItem = 5;
    for (std::size_t period = 2; period <= std::min(longestItem, tokens.size()); ++period) {
        const auto item = tokens.first(period);
        const auto firstNumber = std::ranges::find(item, false, &Token::isTopic) - item.begin();
        if (!repeatsEvery(tokens, period) || std::ranges::count(item, false, &Token::isTopic) < 2)
            continue;
        const bool single = tokens.size() == period;
        const std::string_view prefix(value.begin(), item.front().text.begin());
        auto suffix = tokens.back().after;
        const bool endsInSeparator =
            single ? suffix == "," || suffix == ";" || suffix == "|" : suffix == item.back().after;
        const auto separator = single && !endsInSeparator ? (prefix == "{" ? ", " : ",")
                               : single                   ? suffix
                                                          : item.back().after;
        suffix = endsInSeparator ? "" : suffix;
        for (auto offset = period - 1; std::cmp_greater(offset, firstNumber); --offset) {
            if (!item[offset].isTopic)
                guesses.push_back(
                    {fmt::format("{}{}{}...{}", prefix, itemOf(item, offset, true), separator, suffix),
                     std::string(topic),
                     single && topic.empty() && std::ranges::none_of(item, &Token::isTopic)});
        }
        return;
    }
}

} // namespace

std::vector<ValueGuess> guessValues(std::string_view value, const TopicFinder& topics)
{
    if (parseNumber<Offset>(value))
        return {{}};
    if (auto guesses = guessJsonValues(value, topics); !guesses.empty() || value.starts_with("{\""))
        return guesses;
    value = trimmed(value);
    const auto tokens = isUtf8(value) ? tokensOf(value, topics) : std::vector<Token>();
    std::vector<ValueGuess> guesses;
    if (tokens.empty())
        return guesses;
    guessList(value, tokens, {}, guesses);
    if (guesses.empty() && tokens.front().isTopic)
        guessList(value, std::span(tokens).subspan(1), tokens.front().text, guesses);
    for (std::size_t offset = 0; tokens.size() <= 2 && offset < tokens.size(); ++offset) {
        const std::string_view prefix(value.begin(), tokens.front().text.begin());
        if (!tokens[offset].isTopic)
            guesses.push_back(
                {fmt::format("{}{}{}", prefix, itemOf(tokens, offset, false), tokens.back().after),
                 {},
                 tokens.size() > 1 || prefix != "\""});
    }
    return guesses;
}

} // namespace tidemark
