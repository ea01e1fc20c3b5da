#include "core/records/last_records.h"

#include "core/kafka/reader.h"

#include <deque>
#include <utility>

namespace tidemark {

Result<std::vector<Offset>> startsOfLastRecords(std::span<const Range> logs, std::int64_t count,
                                                bool uncommitted, const Connection& connection)
{
    struct Hunt {
        Offset floor, from;
        std::int64_t wanted, width;
        /// The last `wanted` records of the window so far, as runs of consecutive offsets.
        std::deque<std::pair<Offset, Offset>> runs;
        std::int64_t found = 0;
    };
    std::map<TopicPartition, Hunt> hunts;
    std::vector<Range> next;
    const auto widen = [&](const TopicPartition& partition, Hunt& hunt) {
        // With no more offsets left than records wanted, there is nothing to count.
        if (hunt.wanted > 0 && hunt.from - hunt.floor <= hunt.wanted)
            hunt.from = hunt.floor;
        if (hunt.wanted == 0 || hunt.from == hunt.floor)
            return;
        const auto until = std::exchange(hunt.from, hunt.from - std::min(hunt.width, hunt.from - hunt.floor));
        next.push_back({partition, hunt.from, until});
        hunt.width = std::min(hunt.width, hunt.from - hunt.floor) * 4;
    };
    for (const auto& log : logs)
        widen(log.partition, hunts[log.partition] = {log.from, *log.until, count, count});

    const auto countRecord = [&](const TopicPartition& partition, const Record& record) {
        auto& hunt = hunts.at(partition);
        if (hunt.runs.empty() || hunt.runs.back().second != record.offset)
            hunt.runs.emplace_back(record.offset, record.offset);
        ++hunt.runs.back().second;
        if (hunt.found < hunt.wanted)
            ++hunt.found;
        else if (++hunt.runs.front().first == hunt.runs.front().second)
            hunt.runs.pop_front();
        return Result<>();
    };
    const auto endWindow = [&](const Chunk& chunk) {
        // The read itself will meet a failure, and report it.
        if (auto& hunt = hunts.at(*chunk.partition); chunk.finished && chunk.failure.empty()) {
            hunt.wanted -= std::exchange(hunt.found, 0);
            if (hunt.wanted == 0)
                hunt.from = hunt.runs.front().first;
            hunt.runs.clear();
            widen(*chunk.partition, hunt);
        }
        return Result<>();
    };
    std::unique_ptr<kafka::Reader> reader;
    if (!next.empty())
        reader = TRY(kafka::Reader::open(
            connection.cluster->settings(),
            {.uncommitted = uncommitted, .headers = false, .timeout = connection.wait.timeout}));
    while (reader && (!next.empty() || !reader->idle())) {
        if (connection.wait.stopped())
            return cancelled();
        if (!next.empty())
            TRY(reader->add(std::exchange(next, {})));
        TRY(reader->poll(50ms, {countRecord, endWindow}));
    }
    std::vector<Offset> starts;
    for (const auto& log : logs)
        starts.push_back(hunts.at(log.partition).from);
    return starts;
}

} // namespace tidemark
