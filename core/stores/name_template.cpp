#include "core/stores/name_template.h"

#include "core/text/words.h"

#include <QRegularExpression>

namespace tidemark {

using Slot = NameTemplate::Slot;

constexpr std::size_t longestTopic = 249;

constexpr auto topicCharacters = [] {
    std::array<bool, 256> allowed{};
    for (const unsigned char c :
         std::string_view("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"))
        allowed.at(c) = true;
    return allowed;
}();
constexpr auto isTopicCharacter = [](unsigned char c) { return topicCharacters[c]; };

bool isTopicName(std::string_view name)
{
    return !name.empty() && name.size() <= longestTopic && std::ranges::all_of(name, isTopicCharacter);
}

std::string percentDecoded(std::string_view text)
{
    // Qt would turn a % that starts no escape into garbage.
    static const QRegularExpression barePercent("%(?![0-9A-Fa-f]{2})");
    return QByteArray::fromPercentEncoding(qt(text).replace(barePercent, "%25").toUtf8()).toStdString();
}

std::string percentEncoded(std::string_view text)
{
    return QByteArray(text.data(), std::ssize(text))
        .toPercentEncoding("{}/:@=+,;|*$!'()[]<>\"")
        .toStdString();
}

static std::optional<std::string> valueOf(const NameTemplate::Part& part, const Names& names)
{
    const auto ifKnown = [](std::string_view name) {
        return name.empty() ? std::nullopt : std::optional(std::string(name));
    };
    switch (part.slot) {
    case Slot::Literal: return part.text;
    case Slot::Group: return ifKnown(names.group);
    case Slot::Topic: return ifKnown(names.topic);
    case Slot::Offset: return ifKnown(names.offset);
    case Slot::Wildcard: break;
    case Slot::Partition:
        return names.partition ? std::optional(fmt::format("{:0{}}", *names.partition, part.width))
                               : std::nullopt;
    }
    return std::nullopt;
}

std::optional<Names> Names::with(const Names& other) const
{
    const auto agree = [](const auto& mine, const auto& theirs, const auto& unknown) {
        return mine == unknown || theirs == unknown || mine == theirs;
    };
    if (!agree(group, other.group, "") || !agree(topic, other.topic, "") ||
        !agree(partition, other.partition, std::nullopt))
        return std::nullopt;
    return Names{group.empty() ? other.group : group, topic.empty() ? other.topic : topic,
                 partition ? partition : other.partition};
}

std::string_view NameTemplate::spelling(Slot slot)
{
    return std::array{"", "{group}", "{topic}", "{partition}", "{offset}", "<"}.at(
        static_cast<std::size_t>(slot));
}

Result<NameTemplate> NameTemplate::parse(std::string_view encoded)
{
    return parse(encoded, percentDecoded(encoded), false);
}

Result<NameTemplate> NameTemplate::parseValue(std::string_view text)
{
    return parse(text, text, true);
}

Result<NameTemplate> NameTemplate::parse(std::string_view written, std::string_view decoded, bool inValue)
{
    if (written.size() > longestName)
        return fail(Error::Kind::Usage, "a template is at most {} bytes long", longestName);
    const auto slotAt = [&](std::string_view text) {
        for (const auto slot : {Slot::Group, Slot::Topic, Slot::Partition, Slot::Offset}) {
            if (text.starts_with(spelling(slot)) && (inValue || slot != Slot::Offset))
                return slot;
        }
        return Slot::Literal;
    };
    static const QRegularExpression braced(R"(\{\w*\})"), wildcard(R"(^<\w[\w ]*>)");
    for (const auto& match : braced.globalMatch(qt(written))) {
        const auto word = match.captured().toStdString();
        if (slotAt(word) == Slot::Literal && !(inValue && word == "{}"))
            return fail(Error::Kind::Usage, "{} at column {} is not {{group}}, {{topic}}{}", word,
                        match.capturedStart() + 1,
                        inValue ? ", {partition} or {offset}; write any other part as <name>"
                                : " or {partition}; write a literal { as %7B");
    }

    NameTemplate result;
    for (auto rest = decoded; !rest.empty();) {
        const auto wild = inValue && rest.starts_with('<') ? wildcard.match(qt(rest)).capturedLength() : 0;
        if (const auto padded = !inValue && rest.starts_with("{partition:0") &&
                                        rest.substr(std::min<std::size_t>(13, rest.size())).starts_with('}')
                                    ? parseNumber<std::size_t>(rest.substr(12, 1))
                                    : std::nullopt;
            padded > 0) {
            result.m_parts.push_back({Slot::Partition, std::string(rest.substr(0, 14)), *padded});
            rest.remove_prefix(14);
            continue;
        }
        const auto slot = wild > 0 ? Slot::Wildcard : slotAt(rest);
        const auto piece = rest.substr(0, wild > 0 ? wild : std::max<std::size_t>(spelling(slot).size(), 1));
        result.append(slot, piece);
        rest.remove_prefix(piece.size());
    }
    return result;
}

void NameTemplate::append(Slot slot, std::string_view text)
{
    if (slot == Slot::Literal && !m_parts.empty() && m_parts.back().slot == Slot::Literal)
        m_parts.back().text += text;
    else
        m_parts.push_back({slot, std::string(text)});
}

bool NameTemplate::has(Slot slot) const
{
    return std::ranges::find(m_parts, slot, &Part::slot) != m_parts.end();
}

bool NameTemplate::isComplete(const Names& names) const
{
    return std::ranges::all_of(m_parts, [&](const Part& part) { return valueOf(part, names).has_value(); });
}

std::string NameTemplate::render(const Names& names) const
{
    std::string text;
    for (const auto& part : m_parts)
        text += valueOf(part, names).value_or(part.text);
    return text;
}

std::string NameTemplate::glob(const Names& names) const
{
    std::string pattern;
    for (const auto& part : m_parts) {
        const auto value = valueOf(part, names);
        if (!value) {
            pattern += part.slot == Slot::Partition ? "[0-9]*" : "*";
            continue;
        }
        for (const char character : *value)
            pattern.append(std::string_view("*?[]\\").contains(character) ? 1 : 0, '\\').push_back(character);
    }
    return pattern;
}

void NameTemplate::match(std::string_view text, const Names& known, const Visit& visit) const
{
    if (auto names = known; text.size() <= longestName)
        matchFrom(0, text, names, visit);
}

bool NameTemplate::matches(std::string_view text, const Names& known) const
{
    if (m_parts.size() == 1 && m_parts[0].slot == Slot::Literal)
        return text == m_parts[0].text;
    bool found = false;
    match(text, known, [&](const Names&) { found = true; });
    return found;
}

/// Leaves `names` as it found it.
void NameTemplate::matchFrom(std::size_t part, std::string_view text, Names& names, const Visit& visit) const
{
    if (part == m_parts.size()) {
        if (text.empty())
            visit(names);
        return;
    }
    const auto expect = [&](std::string_view piece) {
        if (text.starts_with(piece))
            matchFrom(part + 1, text.substr(piece.size()), names, visit);
    };
    const auto slot = m_parts[part].slot;
    if (slot == Slot::Literal)
        return expect(m_parts[part].text);

    if (slot == Slot::Partition) {
        const auto known = names.partition;
        // No other leading zeros: the name must come out the same when it is rendered for a write.
        const auto width = m_parts[part].width;
        for (auto size = width; size <= text.size() && (size == width || text[0] != '0'); ++size) {
            if (part + 1 == m_parts.size() && size < text.size())
                continue;
            names.partition = parseNumber<PartitionId>(text.substr(0, size));
            if (!names.partition || text[0] == '-')
                break;
            if (!known || known == names.partition)
                matchFrom(part + 1, text.substr(size), names, visit);
        }
        names.partition = known;
        return;
    }

    if (slot == Slot::Offset) {
        const std::size_t sign = text.starts_with('-') ? 1 : 0;
        const auto digits =
            std::ranges::find_if(text.substr(sign), [](char c) { return c < '0' || c > '9'; });
        const auto known = std::exchange(names.offset, {text.begin(), digits});
        if (names.offset.size() > sign)
            expect(names.offset);
        names.offset = known;
        return;
    }
    if (slot == Slot::Wildcard) {
        // It ends where the next literal first appears, so that many of them cost no search.
        const auto next = part + 1 < m_parts.size() ? text.find(m_parts[part + 1].text) : text.size();
        return expect(text.substr(0, next));
    }

    auto& name = slot == Slot::Group ? names.group : names.topic;
    if (!name.empty())
        return expect(name);
    const bool literalFollows = part + 1 < m_parts.size() && m_parts[part + 1].slot == Slot::Literal;
    auto room = text;
    if (slot == Slot::Topic)
        room = room.substr(
            0, std::min<std::size_t>(longestTopic,
                                     std::ranges::find_if_not(text, isTopicCharacter) - text.begin()));
    for (std::size_t size = 1; size <= room.size(); ++size) {
        if (literalFollows)
            size = text.find(m_parts[part + 1].text[0], size);
        if (size > room.size())
            break;
        name = text.substr(0, size);
        matchFrom(part + 1, text.substr(size), names, visit);
    }
    name = {};
}

std::vector<NameTemplate> NameTemplate::segments() const
{
    std::vector<NameTemplate> pieces(1);
    for (const auto& part : m_parts) {
        if (part.slot != Slot::Literal) {
            pieces.back().m_parts.push_back(part);
            continue;
        }
        for (const char character : part.text) {
            if (character == '/')
                pieces.emplace_back();
            else
                pieces.back().append(Slot::Literal, {&character, 1});
        }
    }
    std::erase_if(pieces, std::mem_fn(&NameTemplate::empty));
    return pieces;
}

} // namespace tidemark
