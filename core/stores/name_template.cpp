#include "core/stores/name_template.h"

#include "core/text/words.h"

#include <QRegularExpression>

namespace tidemark {

using Slot = NameTemplate::Slot;

constexpr std::size_t longestTopic = 249;

static bool isTopicCharacter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '.' ||
           c == '_' || c == '-';
}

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
    case Slot::Partition:
        return names.partition ? std::optional(fmt::to_string(*names.partition)) : std::nullopt;
    }
    return std::nullopt;
}

Result<NameTemplate> NameTemplate::parse(std::string_view encoded)
{
    static const std::map<std::string, Slot, std::less<>> placeholders{
        {"{group}", Slot::Group}, {"{topic}", Slot::Topic}, {"{partition}", Slot::Partition}};
    static const QRegularExpression braced(R"(\{\w*\})");
    for (const auto& match : braced.globalMatch(qt(encoded))) {
        if (const auto word = match.captured().toStdString(); !placeholders.contains(word)) {
            return fail(
                Error::Kind::Usage,
                "{} at column {} is not {{group}}, {{topic}} or {{partition}}; write a literal {{ as %7B",
                word, match.capturedStart() + 1);
        }
    }
    if (encoded.size() > longestName)
        return fail(Error::Kind::Usage, "a template is at most {} bytes long", longestName);

    NameTemplate result;
    const auto decoded = percentDecoded(encoded);
    for (std::string_view rest = decoded; !rest.empty();) {
        const auto found = placeholders.find(rest.substr(0, rest.find('}') + 1));
        const auto piece = found == placeholders.end() ? rest.substr(0, 1) : found->first;
        result.append(found == placeholders.end() ? Slot::Literal : found->second, piece);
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
    if (text.size() <= longestName)
        matchFrom(0, text, known, visit);
}

bool NameTemplate::matches(std::string_view text, const Names& known) const
{
    bool found = false;
    match(text, known, [&](const Names&) { found = true; });
    return found;
}

void NameTemplate::matchFrom(std::size_t part, std::string_view text, Names names, const Visit& visit) const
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
        // No leading zeros: the name must come out the same when it is rendered for a write.
        for (std::size_t size = 1; size <= text.size() && (size == 1 || text[0] != '0'); ++size) {
            names.partition = parseNumber<PartitionId>(text.substr(0, size));
            if (!names.partition || text[0] == '-')
                return;
            if (!known || known == names.partition)
                expect(text.substr(0, size));
        }
        return;
    }

    auto& name = slot == Slot::Group ? names.group : names.topic;
    if (!name.empty())
        return expect(name);
    const bool literalFollows = part + 1 < m_parts.size() && m_parts[part + 1].slot == Slot::Literal;
    for (std::size_t size = 1; size <= text.size(); ++size) {
        if (slot == Slot::Topic && (size > longestTopic || !isTopicCharacter(text[size - 1])))
            return;
        if (literalFollows && (size == text.size() || text[size] != m_parts[part + 1].text[0]))
            continue;
        name = text.substr(0, size);
        matchFrom(part + 1, text.substr(size), names, visit);
    }
}

std::vector<NameTemplate> NameTemplate::segments() const
{
    std::vector<NameTemplate> pieces(1);
    for (const auto& part : m_parts) {
        if (part.slot != Slot::Literal) {
            pieces.back().append(part.slot, part.text);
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
