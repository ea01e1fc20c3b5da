#include "core/text/words.h"

#include <experimental/simd>

namespace tidemark {

/// memmem sets up a table for each call, and string_view::find stops at every first byte, which in JSON is
/// often a quote. On a record's few hundred bytes, either costs more than the rest of a search.
bool containsText(std::string_view whole, std::string_view part)
{
    namespace simd = std::experimental;
    using Block = simd::native_simd<char>;
    if (part.empty() || whole.size() < part.size() - 1 + Block::size())
        return whole.contains(part);
    const auto* lastBlock = whole.end() - (part.size() - 1) - Block::size();
    std::size_t misses = 0;
    const auto candidates = [&](const char* at) {
        const auto agrees = [&](std::size_t index) {
            return Block(at + index, simd::element_aligned) == part[index];
        };
        return agrees(0) & agrees(part.size() / 2) & agrees(part.size() - 1);
    };
    for (const auto* at = whole.begin();; at = std::min(at + Block::size(), lastBlock)) {
        constexpr std::ptrdiff_t stride = 2 * Block::size();
        while (lastBlock - at >= stride && simd::none_of(candidates(at) | candidates(at + Block::size())))
            at += stride;
        auto ends = candidates(at);
        while (simd::any_of(ends)) [[unlikely]] {
            const auto lane = simd::find_first_set(ends);
            if (std::equal(part.begin(), part.end(), at + lane))
                return true;
            ends[lane] = false;
            // Repetitive text would make this quadratic.
            if (++misses > 64)
                return memmem(at, whole.end() - at, part.data(), part.size()) != nullptr;
        }
        if (at == lastBlock)
            return false;
    }
}

} // namespace tidemark
