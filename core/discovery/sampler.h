#pragma once

// Internal to core/discovery.

#include "core/discovery/topic_finder.h"

#include <unordered_map>

namespace tidemark {

/// Decides which of a million keys are worth a look at their value. Keys that differ only in their IDs
/// are one kind, and a kind that has only ever held something else is passed over.
class KeySampler {
public:
    explicit KeySampler(const TopicFinder& topics) : m_topics(topics) {}

    /// Later means that it depends on keys that are still being looked at.
    enum class Advice { Look, Later, Pass };
    Advice advise(std::string_view key);
    /// For each key that it advised a look at.
    void learn(std::string_view key, bool heldOffsets, std::int64_t bytes);
    /// Keys that were passed over for lack of time, and not for their kind.
    std::int64_t unsampled() const { return m_unsampled; }

private:
    struct Kind {
        int asked = 0, answered = 0;
        bool fruitful = false;
    };
    std::size_t kindOf(std::string_view key) const;

    const TopicFinder& m_topics;
    std::unordered_map<std::size_t, Kind> m_kinds;
    std::unordered_map<std::size_t, int> m_looksByPrefix;
    std::int64_t m_blindLooks = 0, m_misses = 0, m_missedBytes = 0, m_unsampled = 0;
};

} // namespace tidemark
