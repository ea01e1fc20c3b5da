#pragma once

// Internal to core/discovery: the templates that one name or one value could be an instance of.

#include "core/discovery/topic_finder.h"
#include "core/stores/name_template.h"

namespace tidemark {

struct ValueGuess {
    std::string text;  ///< Empty for a plain number.
    std::string topic; ///< One that the value names once, before its list.
    bool weak = false; ///< Many other things look like this.
};

std::vector<ValueGuess> guessValues(std::string_view value, const TopicFinder& topics);
std::vector<ValueGuess> guessJsonValues(std::string_view value, const TopicFinder& topics);

struct NameGuess {
    std::string text; ///< Percent-encoded. A line break parts a hash's key from its field.
    Names names;
    int rank = 0; ///< Higher for the more usual ways to build a name.
};

struct NameContext {
    const TopicFinder& topics;
    const std::set<std::string, std::less<>>& kafkaGroups;
    bool isPath = false;
};

/// `known` is what the value says, where all its entries agree; `inValue` has the slots that it fills.
std::vector<NameGuess> guessNames(std::string_view name, const Names& known,
                                  const std::set<NameTemplate::Slot>& inValue, const NameContext& context);

/// Words such as "offset" and "consumers".
bool speaksOfOffsets(std::string_view text);
/// The first word such as "count" or "views", or nothing.
std::string counterWordIn(std::string_view text);

} // namespace tidemark
