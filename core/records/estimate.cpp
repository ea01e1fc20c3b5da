#include "core/records/estimate.h"

#include "core/kafka/reader.h"

namespace tidemark {

Result<std::int64_t> estimateBytes(const ReadPlan& plan, const Connection& connection)
{
    constexpr std::size_t sampledPartitions = 8;
    constexpr Offset sampledOffsets = 200;
    constexpr std::int64_t sampledBytes = 8 << 20;
    auto samples = plan.ranges;
    std::ranges::sort(samples, std::greater(), &Range::length);
    samples.resize(std::min(samples.size(), sampledPartitions));
    for (auto& range : samples) {
        range.from += range.length() / 2;
        range.until = std::min(range.until.value_or(range.from), range.from + sampledOffsets);
    }
    const auto reader =
        TRY(kafka::Reader::open(connection.cluster->settings(), {.pace = kafka::ReaderOptions::Pace::Peek,
                                                                 .timeout = connection.wait.timeout}));
    TRY(reader->add(samples));
    std::int64_t bytes = 0, offsets = 0;
    const kafka::Receiver receiver{[&](const TopicPartition&, const Record& record) {
                                       bytes += record.size();
                                       return Result<>();
                                   },
                                   [&](const Chunk& chunk) {
                                       offsets += chunk.until - chunk.from;
                                       return Result<>();
                                   }};
    while (!reader->idle() && bytes < sampledBytes) {
        if (connection.wait.stopped())
            return cancelled();
        TRY(reader->poll(50ms, receiver));
    }
    return static_cast<std::int64_t>(static_cast<double>(bytes) /
                                     static_cast<double>(std::max<std::int64_t>(offsets, 1)) *
                                     static_cast<double>(plan.offsets()));
}

} // namespace tidemark
