#pragma once

#include "core/model/cluster_facts.h"
#include "core/model/error.h"

#include <functional>

namespace tidemark {

/// What is known of an offset's name. Empty text is not known yet. The views borrow their text.
struct Names {
    std::string_view group;
    std::string_view topic;
    std::optional<PartitionId> partition;
    std::string_view offset; ///< Only in a value: the stored number's digits.

    bool operator==(const Names&) const = default;
    /// What both know; nothing if they disagree.
    std::optional<Names> with(const Names& other) const;
};

bool isTopicName(std::string_view name);

/// A key, field or path with {group}, {topic} and {partition} in it. A placeholder may repeat.
class NameTemplate {
public:
    enum class Slot { Literal, Group, Topic, Partition, Offset, Wildcard };
    struct Part {
        Slot slot = Slot::Literal;
        std::string text;
        std::size_t width = 1; ///< Of a partition with leading zeros, as in {partition:02}.
    };
    using Visit = std::function<void(const Names&)>;
    /// Longer names never match, which bounds the search among their splits.
    static constexpr std::size_t longestName = 1024;

    /// Takes the percent-encoded form. An error gives the column.
    static Result<NameTemplate> parse(std::string_view encoded);

    /// A piece of a value, which can also have {offset}, and <name> for any text. It is not encoded.
    static Result<NameTemplate> parseValue(std::string_view text);
    /// "{group}"
    static std::string_view spelling(Slot slot);

    bool empty() const { return m_parts.empty(); }
    bool has(Slot slot) const;
    bool hasNames() const { return has(Slot::Group) || has(Slot::Topic) || has(Slot::Partition); }
    bool isComplete(const Names& names) const;
    /// Placeholders that `names` leaves open stay as they are written.
    std::string render(const Names& names = {}) const;
    /// A Redis pattern that matches at least what this does.
    std::string glob(const Names& names) const;
    /// Visits every way to read `text` that agrees with `known`.
    void match(std::string_view text, const Names& known, const Visit& visit) const;
    bool matches(std::string_view text, const Names& known) const;
    /// The pieces between slashes, for walking a tree.
    std::vector<NameTemplate> segments() const;

private:
    static Result<NameTemplate> parse(std::string_view written, std::string_view decoded, bool inValue);
    void append(Slot slot, std::string_view text);
    void matchFrom(std::size_t part, std::string_view text, Names& names, const Visit& visit) const;

    std::vector<Part> m_parts;
};

std::string percentDecoded(std::string_view text);
/// Encodes what a store string's syntax would otherwise claim: &, #, % and ?.
std::string percentEncoded(std::string_view text);

} // namespace tidemark
