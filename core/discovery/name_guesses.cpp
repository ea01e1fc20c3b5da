#include "core/discovery/guesses.h"
#include "core/text/words.h"

#include <QRegularExpression>

namespace tidemark {
namespace {

using Slot = NameTemplate::Slot;

constexpr std::string_view strongSeparators = ":/#|\n@=,;{}[]() ";
constexpr std::string_view weakSeparators = "_-.";

/// A view into the name, and the placeholder that stands for it.
struct Anchor {
    std::string_view text;
    Slot slot;
    bool padded = false;
};

std::vector<std::string_view> wordsOf(std::string_view text, bool (*belongs)(char) = isWordCharacter)
{
    std::vector<std::string_view> words;
    for (const auto* at = std::find_if(text.begin(), text.end(), belongs); at != text.end();) {
        words.emplace_back(at, std::find_if_not(at, text.end(), belongs));
        at = std::find_if(words.back().end(), text.end(), belongs);
    }
    return words;
}

bool isAmong(std::string_view word, std::initializer_list<std::string_view> list)
{
    return std::ranges::any_of(list, [&](std::string_view entry) {
        return entry.size() == word.size() && qstrnicmp(entry.data(), word.data(), word.size()) == 0;
    });
}

bool isFiller(std::string_view word)
{
    return isAmong(word, {"kafka",     "offset",     "offsets",     "kafkaoffset", "kafkaoffsets", "consumer",
                          "consumers", "checkpoint", "checkpoints", "partition",   "partitions",   "part",
                          "p",         "topic",      "topics",      "group",       "groups",       "groupid",
                          "meta",      "metadata",   "pos",         "position",    "state",        "cursor",
                          "progress",  "committed"});
}

/// The part of a stretch between separators that could be a group's name: "g" in kafka-consumers-g-offsets.
std::string_view groupIn(std::string_view stretch)
{
    const auto words = wordsOf(stretch);
    if (std::ranges::all_of(words, isFiller))
        return {};
    // One such word alone may be part of the name, as in mysql_offset.
    auto first = std::ranges::adjacent_find(
        words, [](auto left, auto right) { return isFiller(left) && isFiller(right); });
    if (first == words.end() && !isAmong(words.front(), {"offset", "offsets"}))
        return stretch;
    const auto run = first == words.end() ? words.begin() : first;
    first = std::find_if_not(run, words.end(), isFiller);
    if (first == words.end())
        return {stretch.begin(), std::prev(run)->end()};
    return {first->begin(), std::find_if_not(words.rbegin(), words.rend(), isFiller)->end()};
}

/// The stretches between anchors and strong separators, less the weak ones that join them to an anchor.
std::vector<std::string_view> stretchesOf(std::string_view name, const std::vector<Anchor>& anchors)
{
    std::vector<std::string_view> stretches;
    for (std::size_t index = 0; index <= anchors.size(); ++index) {
        const std::string_view gap(index == 0 ? name.begin() : anchors[index - 1].text.end(),
                                   index == anchors.size() ? name.end() : anchors[index].text.begin());
        for (auto stretch : wordsOf(gap, [](char c) { return !strongSeparators.contains(c); })) {
            const bool afterAnchor = index > 0 && stretch.begin() == gap.begin();
            const bool beforeAnchor = index < anchors.size() && stretch.end() == gap.end();
            if ((afterAnchor && !weakSeparators.contains(stretch.front())) ||
                (beforeAnchor && !weakSeparators.contains(stretch.back())))
                continue;
            const auto first = afterAnchor ? stretch.find_first_not_of(stretch.front()) : 0;
            const auto last = beforeAnchor ? stretch.find_last_not_of(stretch.back()) : stretch.size() - 1;
            if (first <= last && last != std::string_view::npos)
                stretches.push_back(stretch.substr(first, last + 1 - first));
        }
    }
    return stretches;
}

void appendEncoded(std::string& text, std::string_view literal)
{
    for (std::size_t at = 0; at < literal.size(); ++at) {
        const char c = literal[at];
        const bool opensWord = c == '{' && at + 1 < literal.size() && literal[at + 1] != '{';
        if (opensWord || std::string_view("&#%?\x7f").contains(c) || (c <= ' ' && c != '\n'))
            text += fmt::format("%{:02X}", static_cast<unsigned char>(c));
        else
            text += c;
    }
}

std::vector<Anchor> inOrder(std::vector<Anchor> anchors)
{
    std::ranges::sort(anchors, {}, [](const Anchor& anchor) { return anchor.text.data(); });
    return anchors;
}

class NameGuesser {
public:
    NameGuesser(std::string_view name, const Names& known, const std::set<Slot>& inValue,
                const NameContext& context)
        : m_name(name), m_known(known), m_inValue(inValue), m_context(context)
    {
    }

    std::vector<NameGuess> guess()
    {
        auto topics = m_context.topics.findIn(m_name);
        if (m_inValue.contains(Slot::Topic))
            std::erase_if(topics, [&](std::string_view topic) { return topic != m_known.topic; });
        constexpr std::size_t mostTopics = 6;
        topics.resize(std::min(topics.size(), mostTopics));
        for (const auto topic : topics) {
            const bool withinLonger = std::ranges::count_if(topics, [&](std::string_view other) {
                                          return other.begin() <= topic.begin() && other.end() >= topic.end();
                                      }) > 1;
            choosePartition({{topic, Slot::Topic}}, {.topic = topic},
                            firmnessOf(topic) - (withinLonger ? 6 : 0));
        }
        // A topic that the value names may be in the name only as part of the group's.
        if (topics.empty() || m_inValue.contains(Slot::Topic))
            choosePartition({}, {}, topics.empty() ? 0 : -4);
        return std::move(m_guesses);
    }

private:
    int firmnessOf(std::string_view part) const
    {
        const auto side = [](bool edge, const char* at) {
            return edge || strongSeparators.contains(*at) ? 2
                   : *at == '_'                           ? 1
                   : isWordCharacter(*at)                 ? -2
                                                          : 0;
        };
        return side(part.begin() == m_name.begin(), part.begin() - 1) +
               side(part.end() == m_name.end(), part.end());
    }

    void choosePartition(const std::vector<Anchor>& anchors, Names names, int rank)
    {
        std::vector<std::string_view> numbers;
        const auto topic = anchors.empty() ? m_name.substr(0, 0) : names.topic;
        for (const auto side :
             {std::string_view(m_name.begin(), topic.begin()), {topic.end(), m_name.end()}}) {
            for (const auto digits : wordsOf(side, isDigit)) {
                const auto number = digits.size() < 10 ? parseNumber<PartitionId>(digits) : std::nullopt;
                if (number && (!m_inValue.contains(Slot::Partition) || number == m_known.partition))
                    numbers.push_back(digits);
            }
        }
        constexpr std::size_t mostNumbers = 3;
        numbers.erase(numbers.begin(), numbers.end() - std::min(numbers.size(), mostNumbers));
        for (const auto& digits : numbers) {
            names.partition = parseNumber<PartitionId>(digits);
            auto more = anchors;
            more.push_back({digits, Slot::Partition});
            const bool besideTopic = !topic.empty() && digits.begin() - topic.end() == 1;
            const auto own = rank + firmnessOf(digits) + (besideTopic ? 4 : 0);
            const bool leadingZero = digits.size() > 1 && digits[0] == '0';
            if (!leadingZero)
                chooseGroup(more, names, own);
            // 10 may belong with 09.
            if (more.back().padded = digits.size() > 1 && names.partition < m_context.topics.mostPartitions();
                more.back().padded)
                chooseGroup(more, names, own - 1);
            more.back().padded = false;
            if (leadingZero)
                continue;
            if (const auto* next = &digits + 1;
                &digits != &numbers.back() && *next == digits && next->begin() - digits.end() == 1) {
                more.push_back({*next, Slot::Partition});
                chooseGroup(more, names, rank + 10);
            }
        }
        names.partition.reset();
        if (numbers.empty() || firmnessOf(numbers.back()) < 2 || m_inValue.contains(Slot::Partition))
            chooseGroup(anchors, names, rank - 4);
    }

    void chooseGroup(const std::vector<Anchor>& anchors, Names names, int rank)
    {
        const auto before = m_guesses.size();
        // With no topic to go by, each name may be another topic's, so it stays as it is.
        const bool namesTopic = !names.topic.empty() || m_inValue.contains(Slot::Topic);
        for (const auto stretch :
             namesTopic ? stretchesOf(m_name, inOrder(anchors)) : std::vector<std::string_view>()) {
            const auto ahead = wordsOf({m_name.begin(), stretch.begin()});
            const bool announced = !ahead.empty() && isAmong(ahead.back(), {"consumers", "group", "groups"});
            const bool inKafka = m_context.kafkaGroups.contains(stretch);
            names.group = announced || inKafka ? stretch : groupIn(stretch);
            const bool isRoot =
                m_context.isPath && ahead.empty() && (stretch.end() == m_name.end() || *stretch.end() == '/');
            const bool isSerial = std::ranges::all_of(stretch, isDigit) &&
                                  (names.topic.empty() || stretch.begin() > names.topic.begin());
            if (names.group.empty() || (isSerial && !announced) || (isRoot && !inKafka) ||
                (m_inValue.contains(Slot::Group) && names.group != m_known.group))
                continue;
            auto more = anchors;
            more.push_back({names.group, Slot::Group});
            add(more, names, rank + (inKafka ? 3 : announced ? 2 : 0));
        }
        // Among equals, the stretch that is furthest from the root.
        if (m_guesses.size() > before)
            ++m_guesses.back().rank;
        names.group = {};
        if (m_guesses.size() == before)
            add(anchors, names, rank);
    }

    void add(const std::vector<Anchor>& anchors, const Names& names, int rank)
    {
        auto& guess = m_guesses.emplace_back(NameGuess{{}, names, rank});
        const auto* copied = m_name.begin();
        for (const auto& [text, slot, padded] : inOrder(anchors)) {
            appendEncoded(guess.text, {copied, text.begin()});
            guess.text +=
                padded ? fmt::format("{{partition:0{}}}", text.size()) : NameTemplate::spelling(slot);
            copied = text.end();
        }
        appendEncoded(guess.text, {copied, m_name.end()});
    }

    std::string_view m_name;
    const Names& m_known;
    const std::set<Slot>& m_inValue;
    const NameContext& m_context;
    std::vector<NameGuess> m_guesses;
};

} // namespace

std::vector<NameGuess> guessNames(std::string_view name, const Names& known, const std::set<Slot>& inValue,
                                  const NameContext& context)
{
    return NameGuesser(name, known, inValue, context).guess();
}

bool speaksOfOffsets(std::string_view text)
{
    const QLatin1String letters(text.data(), std::ssize(text));
    return std::ranges::any_of(std::array{"offset", "consumer", "checkpoint"}, [&](const char* word) {
        return letters.contains(QLatin1String(word), Qt::CaseInsensitive);
    });
}

std::string counterWordIn(std::string_view text)
{
    static const QRegularExpression word(
        "(?<![a-z])(?:count(?:er)?|cnt|total|sum|num|hit|view|visit|like|"
        "click|error|fail(?:ure|ed)?|retr(?:y|ie)|attempt|stat|"
        "metric|rate(?:limit)?|limit|quota|lag|hwm|lwm|watermark|latency|size|byte|lock|seq|"
        "score|stock|ttl|version|processed)s?(?![a-z])",
        QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression hump("(?<=[a-z])(?=[A-Z])");
    return word.match(qt(text).replace(hump, " ")).captured().toLower().toStdString();
}

} // namespace tidemark
