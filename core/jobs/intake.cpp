#include "core/jobs/intake.h"

namespace tidemark {

constexpr std::size_t mostBytesAhead = 8 << 20;
/// Less than this can wait until take() runs out of patience.
constexpr std::size_t bytesWorthWaking = 1 << 20;

static void keep(SiftedChunk& sifted, const Record& record, const Match* match, const Error* failure)
{
    auto copied = failure ? Match{&record, record.key, record.value} : *match;
    auto raw = record;
    // Behind a selection, a sink asks only whether the record was a tombstone.
    raw.value = copied.selected && raw.value ? "" : raw.value;
    copied.raw = &raw;
    auto& kept = sifted.kept.emplace_back(sifted.offsets.size(), copied, &sifted.arena);
    kept.failure = failure ? std::make_unique<Error>(*failure) : nullptr;
    sifted.memory += kept.match.memory();
}

Intake::Intake(const Filter& filter, KafkaSettings settings, kafka::ReaderOptions options,
               std::vector<std::vector<Range>> shares)
    : m_filter(filter), m_settings(std::move(settings)), m_options(options)
{
    m_options.peers = static_cast<int>(shares.size());
    m_threads.reserve(shares.size());
    for (auto& share : shares) {
        m_threads.emplace_back([this, ranges = std::move(share)](const std::stop_token& stop) {
            if (const auto fed = feed(ranges, stop); !fed) {
                const std::scoped_lock lock(m_mutex);
                m_failure = fed.error();
            }
        });
    }
}

Result<> Intake::feed(std::span<const Range> ranges, const std::stop_token& stop)
{
    const auto reader = TRY(kafka::Reader::open(m_settings, m_options));
    TRY(reader->add(ranges));
    Sieve sieve(m_filter);
    auto sifted = std::make_unique<SiftedChunk>();
    const auto passOn = [&](const Chunk& chunk) -> Result<> {
        auto full = std::exchange(sifted, std::make_unique<SiftedChunk>());
        full->partition = *chunk.partition;
        full->ending = chunk;
        full->ending.partition = nullptr;
        full->memory += SiftedChunk::firstBlock + full->offsets.size() * sizeof(Offset);
        const bool urgent = chunk.finished || chunk.atEnd;
        std::unique_lock lock(m_mutex);
        m_memory += m_ready.emplace_back(std::move(full))->memory;
        if (urgent || m_memory >= bytesWorthWaking)
            m_changed.notify_all();
        m_changed.wait(lock, stop, [this] { return m_memory < mostBytesAhead; });
        return stop.stop_requested() ? cancelled() : Result<>();
    };
    const auto sift = [&](const TopicPartition& partition, const Record& record) -> Result<> {
        if (const auto* match = sieve.sift(record); match || sieve.failure())
            keep(*sifted, record, match, sieve.failure());
        sifted->offsets.push_back(record.offset);
        // Decoded records can be far larger than what was fetched.
        return sifted->memory < mostBytesAhead
                   ? Result<>()
                   : passOn({&partition, sifted->offsets.front(), record.offset + 1});
    };
    const kafka::Receiver receiver{sift, passOn};
    while (!stop.stop_requested() && !reader->idle())
        TRY(reader->poll(20ms, receiver));
    return {};
}

Result<SiftedChunks> Intake::take(Millis patience)
{
    std::unique_lock lock(m_mutex);
    m_changed.wait_for(lock, patience, [this] { return !m_ready.empty(); });
    if (m_failure)
        return std::unexpected(*m_failure);
    m_memory = 0;
    m_changed.notify_all();
    return std::exchange(m_ready, {});
}

} // namespace tidemark
