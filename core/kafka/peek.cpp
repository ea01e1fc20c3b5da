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

    std::set<TopicPartition> answered;
    const auto answer = [&](const TopicPartition& partition, const Result<std::optional<RecordMark>>& mark) {
        if (!answered.insert(partition).second)
            return;
        auto& queue = open.at(partition);
        for (const auto asked = queue.extract(queue.begin()); const auto index : asked.mapped())
            marks[index] = mark;
        if (queue.empty())
            open.erase(partition);
        else
            next.push_back(nextRange(partition));
    };
    const Receiver receiver{[&](const TopicPartition& partition, const Record& record) {
                                mostBytes -= record.size();
                                answer(partition, RecordMark{record.offset, record.timestamp});
                                return Result<>();
                            },
                            [&](const Chunk& chunk) {
                                if (chunk.finished && (chunk.failure.empty() || chunk.atEnd))
                                    answer(*chunk.partition, std::nullopt);
                                else if (chunk.finished)
                                    answer(*chunk.partition, fail(Error::Kind::Failed, "{}", chunk.failure));
                                return Result<>();
                            }};
    for (const auto began = Clock::now();
         !open.empty() && since(began) < budget && mostBytes > 0 && !wait.stopped();) {
        auto read = next.empty() ? Result<>() : reader.add(std::exchange(next, {}));
        if (read)
            read = reader.poll(20ms, receiver);
        if (!read) {
            std::ranges::replace_if(marks, std::logical_not(), std::unexpected(read.error()));
            break;
        }
        reader.drop(std::vector(answered.begin(), answered.end()));
        answered.clear();
    }
    const auto unanswered = open | std::views::keys;
    reader.drop(std::vector(unanswered.begin(), unanswered.end()));
    return marks;
}

} // namespace tidemark::kafka
