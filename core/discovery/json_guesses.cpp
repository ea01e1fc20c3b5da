#include "core/discovery/guesses.h"
#include "core/stores/values/json_spans.h"
#include "core/text/words.h"

#include <QRegularExpression>

namespace tidemark {
namespace {

constexpr int deepestGuess = 6;
constexpr std::size_t mostGuesses = 4, mostWildcards = 10;

bool isInteger(const JsonSpan& span)
{
    return !span.isContainer() && parseNumber<Offset>(span.text());
}

std::string placeholderLike(const JsonSpan& span, std::string_view placeholder)
{
    return fmt::format("{0}{1}{0}", span.isQuoted() ? "\"" : "", placeholder);
}

bool isCalled(const JsonSpan& member, const QRegularExpression& pattern)
{
    return qt(member.name).toLower().remove('_').remove('-').contains(pattern);
}

/// How much a member's name sounds like the offset to resume from; 0 for not at all.
int offsetRank(const JsonSpan& member)
{
    static const std::array names{
        QRegularExpression("^(pos(ition)?|next|until|to|end|o|off|checkpoint|committed|cursor)$"),
        QRegularExpression("offset"), QRegularExpression("^(last|current|committed|kafka)?offsets?$"),
        QRegularExpression("^(next|until|to)offset$")};
    for (int rank = std::ssize(names); rank > 0; --rank) {
        if (isCalled(member, names.at(rank - 1)))
            return rank;
    }
    return 0;
}

class JsonGuesser {
public:
    explicit JsonGuesser(const TopicFinder& topics) : m_topics(topics) {}

    std::vector<ValueGuess> guess(const JsonSpan& span, int depth) const
    {
        if (isInteger(span))
            return {{placeholderLike(span, "{offset}")}};
        if (!span.isContainer() || span.size == 1 || depth == deepestGuess)
            return {};
        auto guesses = span.isObject() ? guessMap(span, depth) : guessArray(span, depth);
        if (span.isObject() && guesses.empty())
            guesses = guessRecord(span, depth);
        guesses.resize(std::min(guesses.size(), mostGuesses));
        return guesses;
    }

private:
    std::vector<ValueGuess> around(const JsonSpan& child, int depth, std::string_view before,
                                   std::string_view after) const
    {
        auto guesses = guess(child, depth + 1);
        for (auto& inner : guesses)
            inner.text = fmt::format("{}{}{}", before, inner.text, after);
        return guesses;
    }

    /// "orders", "0", "orders-0" or "partition_0" as a template; empty for any other text.
    std::string patternOf(std::string_view name) const
    {
        static const QRegularExpression numbered(R"(^(.*?)([-_:.#@|, ]?)(0|[1-9]\d{0,5})$)"),
            word("^(p|part|partition)?$");
        if (m_topics.isTopic(name))
            return "{topic}";
        const auto match = numbered.match(qt(name));
        const auto stem = match.captured(1).toStdString();
        if (!match.hasMatch() || (!m_topics.isTopic(stem) && !qt(stem).contains(word)))
            return {};
        return (m_topics.isTopic(stem) ? "{topic}" : stem) + match.captured(2).toStdString() + "{partition}";
    }

    std::vector<ValueGuess> guessMap(const JsonSpan& span, int depth) const
    {
        for (const auto& member : span) {
            const auto pattern = patternOf(member.name);
            if (auto guesses = pattern.empty() ? std::vector<ValueGuess>()
                                               : around(member, depth, "{\"" + pattern + "\":", ",...}");
                !guesses.empty())
                return guesses;
        }
        return {};
    }

    std::vector<ValueGuess> guessArray(const JsonSpan& span, int depth) const
    {
        const auto& first = *span.begin();
        if (first.isContainer())
            return around(first, depth, "[", ",...]");
        // ["orders",0,12] or [0,12]
        std::vector<std::string> items;
        bool hasPartition = false;
        for (const auto& item : span) {
            const bool last = &item + item.size == &span + span.size;
            items.push_back(m_topics.isTopic(item.text())        ? "\"{topic}\""
                            : !isInteger(item)                   ? "<any>"
                            : last                               ? placeholderLike(item, "{offset}")
                            : !std::exchange(hasPartition, true) ? placeholderLike(item, "{partition}")
                                                                 : "<any>");
        }
        if (depth == 0 || items.size() > 4 || !hasPartition || !items.back().contains("{offset}"))
            return {};
        return {{fmt::format("[{}]", fmt::join(items, ","))}};
    }

    /// The template of a member that names the group, the topic or the partition; empty for any other.
    std::string sideOf(const JsonSpan& member, bool mayNest) const
    {
        static const QRegularExpression topic("topic(name|partition)?$|^tp?$"),
            partition("partition(id|no|num|number)?$|^(p|part|pid)$"), group("^(consumer)?group(id|name)?$");
        if (isInteger(member) && isCalled(member, partition))
            return placeholderLike(member, "{partition}");
        if (member.isQuoted() && isCalled(member, group))
            return "\"{group}\"";
        if (member.isQuoted() && (isCalled(member, topic) || isCalled(member, partition)) &&
            !patternOf(member.text()).empty())
            return '"' + patternOf(member.text()) + '"';
        std::vector<std::string> inner;
        for (const auto& child : member) {
            if (const auto side = mayNest && member.isObject() ? sideOf(child, false) : ""; !side.empty())
                inner.push_back(fmt::format("\"{}\":{}", child.name, side));
        }
        return inner.empty() ? "" : fmt::format("{{{}}}", fmt::join(inner, ","));
    }

    std::vector<ValueGuess> guessRecord(const JsonSpan& span, int depth) const
    {
        std::vector<const JsonSpan*> numbers, containers;
        for (const auto& member : span) {
            if (member.isContainer() && containers.size() < mostWildcards)
                containers.push_back(&member);
            else if (isInteger(member) && sideOf(member, false).empty())
                numbers.push_back(&member);
        }
        const auto best =
            std::ranges::max_element(numbers, {}, [](const JsonSpan* member) { return offsetRank(*member); });
        if (best != numbers.end() && offsetRank(**best) > 0)
            return recordWith(span, **best, depth);
        std::vector<ValueGuess> guesses;
        for (const auto* container : containers)
            std::ranges::move(recordWith(span, *container, depth), std::back_inserter(guesses));
        if (guesses.empty() && numbers.size() == 1) {
            guesses = recordWith(span, *numbers.front(), depth);
            guesses.front().weak = true;
        }
        return guesses;
    }

    std::vector<ValueGuess> recordWith(const JsonSpan& span, const JsonSpan& spine, int depth) const
    {
        std::array<std::string, 2> halves{"{", ""};
        std::size_t half = 0, wildcards = 0;
        for (const auto& member : span) {
            const auto side = &member == &spine ? "" : sideOf(member, true);
            if (&member == &spine)
                halves.at(half++) += fmt::format("\"{}\":", member.name);
            else if ((!side.empty() || ++wildcards <= mostWildcards) &&
                     member.name.find_first_of("{<") == std::string_view::npos)
                halves.at(half) += fmt::format("{}\"{}\":{}{}", half == 1 ? "," : "", member.name,
                                               side.empty() ? "<any>" : side, half == 0 ? "," : "");
        }
        return around(spine, depth, halves[0], halves[1] + "}");
    }

    const TopicFinder& m_topics;
};

} // namespace

std::vector<ValueGuess> guessJsonValues(std::string_view value, const TopicFinder& topics)
{
    std::vector<JsonSpan> spans;
    return findJsonSpans(value, spans) ? JsonGuesser(topics).guess(spans.front(), 0)
                                       : std::vector<ValueGuess>();
}

} // namespace tidemark
