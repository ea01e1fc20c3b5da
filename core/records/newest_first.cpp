#include "core/records/newest_first.h"

#include <utility>

namespace tidemark {

// Together these bound what is held, if every record matches.
constexpr std::size_t windowsAtOnce = 4;
constexpr std::int64_t bytesPerWindow = 6 << 20;

NewestFirst::NewestFirst(std::span<const Range> ranges)
{
    for (const auto& range : ranges) {
        if (range.until > range.from)
            m_waiting.push_back({range});
    }
}

std::vector<Range> NewestFirst::nextWindows()
{
    std::vector<Range> windows;
    for (; !m_waiting.empty() && m_reading.size() < windowsAtOnce; m_waiting.pop_front()) {
        auto& walk = m_waiting.front();
        const auto& window = windows.emplace_back(Range{
            walk.rest.partition, std::max(walk.rest.from, *walk.rest.until - walk.width), walk.rest.until});
        walk.rest.until = window.from;
        m_reading[window.partition] = std::move(walk);
    }
    return windows;
}

void NewestFirst::hold(const TopicPartition& partition, const Record& record, const Match* match)
{
    auto& walk = m_reading.at(partition);
    // Decoding can make a match far larger than its record.
    walk.bytes += static_cast<std::int64_t>(
        match ? walk.held.emplace_back(std::make_unique<KeptMatch>(*match))->memory()
              : record.size() + sizeof(KeptMatch));
}

std::vector<std::unique_ptr<KeptMatch>> NewestFirst::release(const Chunk& chunk)
{
    const auto found = m_reading.find(*chunk.partition);
    auto& walk = found->second;
    if (!chunk.finished)
        return {};
    auto matches = std::exchange(walk.held, {});
    std::ranges::reverse(matches);
    const double growth = std::min(8.0, static_cast<double>(bytesPerWindow) /
                                            static_cast<double>(std::exchange(walk.bytes, 0) + 1));
    constexpr Offset widest = 100'000; // a stretch that compaction emptied says nothing about the next
    walk.width = std::clamp<Offset>(static_cast<Offset>(static_cast<double>(walk.width) * growth), 1, widest);
    if (walk.rest.until > walk.rest.from && chunk.failure.empty())
        m_waiting.push_back(std::move(walk));
    m_reading.erase(found);
    return matches;
}

} // namespace tidemark
