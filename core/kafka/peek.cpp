#include "core/kafka/peek.h"

#include <ranges>

namespace tidemark::kafka {

std::vector<Result<std::optional<RecordMark>>> firstRecords(Reader& reader, std::span<const Range> ranges,
                                                            Millis budget, const Wait& wait,
                                                            std::int64_t mostBytes)
{
    std::vector<Result<std::optional<RecordMark>>> marks(
        ranges.size(), fail(Error::Kind::Unreachable, "the record did not arrive in time"));
    std::map<TopicPartition, std::map<Offset, std::vector<std::size_t>>> open;
    for (std::size_t index = 0; index < ranges.size(); ++index) {
        if (ranges[index].until > ranges[index].from)
            open[ranges[index].partition][ranges[index].from].push_back(index);
        else
            marks[index] = std::nullopt;
    }
    const auto nextRange = [&](const TopicPartition& partition) {
        return ranges[open.at(partition).begin()->second.front()];
    };
    std::vector<Range> next;
    for (const auto& partition : open | std::views::keys)
        next.push_back(nextRange(partition));

    for (const auto began = Clock::now();
         !open.empty() && since(began) < budget && mostBytes > 0 && !wait.stopped();) {
        if (!next.empty() && !reader.add(std::exchange(next, {})))
            break;
        std::set<TopicPartition> answered;
        for (const auto& chunk : reader.poll(20ms).value_or(std::span<const Chunk>())) {
            for (const auto& record : chunk.records)
                mostBytes -= std::ssize(record.value.value_or("")) + std::ssize(record.key.value_or(""));
            if ((chunk.records.empty() && !chunk.finished) || !answered.insert(*chunk.partition).second)
                continue;
            auto& queue = open.at(*chunk.partition);
            const auto asked = queue.extract(queue.begin());
            for (const auto index : asked.mapped()) {
                if (!chunk.records.empty())
                    marks[index] = RecordMark{chunk.records.front().offset, chunk.records.front().timestamp};
                else if (chunk.failure.empty() || chunk.atEnd)
                    marks[index] = std::nullopt;
                else
                    marks[index] = fail(Error::Kind::Failed, "{}", chunk.failure);
            }
            if (queue.empty())
                open.erase(*chunk.partition);
            else
                next.push_back(nextRange(*chunk.partition));
        }
        reader.drop(std::vector(answered.begin(), answered.end()));
    }
    const auto unanswered = open | std::views::keys;
    reader.drop(std::vector(unanswered.begin(), unanswered.end()));
    return marks;
}

} // namespace tidemark::kafka
