#include "core/records/shares.h"

#include "core/records/read_plan.h"

#include <thread>

namespace tidemark {

/// Each has its own fetch buffers, so more would pass 200 MB. Far away, a reader gets one fetch a round
/// trip and mostly waits, so there more of them help even on few cores.
constexpr std::size_t mostReaders = 4, mostFarReaders = 6;
constexpr std::int64_t offsetsWorthAThread = 20'000;

static Offset lengthOf(const Range& range)
{
    return range.until.value_or(range.from + 1) - range.from;
}

/// The longest ranges first, each to the thread with the least so far.
std::vector<std::vector<Range>> shareOut(std::vector<Range> ranges, bool following, bool far)
{
    std::erase_if(ranges, [](const Range& range) { return lengthOf(range) == 0; });
    std::ranges::stable_sort(ranges, std::greater(), lengthOf);
    const auto worth = following
                           ? mostReaders
                           : 1 + static_cast<std::size_t>(ReadPlan{ranges}.offsets() / offsetsWorthAThread);
    const auto threads =
        std::min({ranges.size(), worth,
                  far ? mostFarReaders
                      : std::clamp<std::size_t>(std::thread::hardware_concurrency(), 1, mostReaders)});
    std::vector<std::vector<Range>> shares(std::max<std::size_t>(threads, following ? 1 : 0));
    std::vector<Offset> loads(shares.size());
    for (auto& range : ranges) {
        const auto lightest = std::ranges::min_element(loads) - loads.begin();
        loads[lightest] += lengthOf(range);
        shares[lightest].push_back(std::move(range));
    }
    return shares;
}

} // namespace tidemark
