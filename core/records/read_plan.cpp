#include "core/records/read_plan.h"

#include "core/kafka/log_offsets.h"
#include "core/records/last_records.h"
#include "core/records/shares.h"
#include "core/stores/offset_store.h"
#include "core/text/words.h"

#include <ranges>

namespace tidemark {
namespace {

/// Timestamps need not be in order, so a read that ends at a time goes on for this much more of both.
constexpr Millis lateTime = 10min;
constexpr Offset lateOffsets = 10'000;

using Offsets = std::vector<Offset>;

/// Gathers partitions under each cause, so that a thousand of them make one note.
class PartitionNotes {
public:
    void add(const TopicPartition& partition, const std::string& cause, bool gap,
             std::string_view detail = {})
    {
        m_partitions[{cause, gap}].push_back(
            fmt::format("{}:{}{}", partition.topic, partition.partition, detail));
    }
    std::vector<Note> notes() const
    {
        std::vector<Note> notes;
        notes.reserve(m_partitions.size());
        for (const auto& [cause, partitions] : m_partitions)
            notes.push_back({fmt::format("{}: {}.", cause.first, someOf(partitions, 5)), cause.second});
        return notes;
    }

private:
    std::map<std::pair<std::string, bool>, std::vector<std::string>> m_partitions;
};

class ReadPlanner {
public:
    ReadPlanner(const Span& span, const Connection& connection, ClusterView& view)
        : m_span(span), m_connection(connection), m_view(view)
    {
    }

    Result<ReadPlan> plan()
    {
        TRY(findLogs());
        const auto from = TRY(offsetsOf(m_span.from, Edge::From));
        const auto until = m_span.until ? TRY(offsetsOf(*m_span.until, Edge::Until)) : Offsets();
        const auto late =
            m_span.until && m_span.until->time() ? TRY(offsetsAt(*m_span.until->time() + lateTime)) : until;
        for (std::size_t index = 0; index < m_logs.size(); ++index) {
            const auto& log = m_logs[index];
            auto& range = m_plan.ranges.emplace_back(
                Range{log.partition, std::clamp(from[index], log.from, m_highWatermarks[index])});
            if (from[index] < log.from && (!m_span.until || from[index] < until[index]))
                m_notes.add(log.partition, "Retention has removed the first offsets that were asked for",
                            true, fmt::format(" (starts at {})", log.from));
            else if (from[index] > m_highWatermarks[index])
                m_notes.add(log.partition, "The read would start past the log's end", false,
                            fmt::format(" (ends at {})", m_highWatermarks[index]));
            if (!m_span.until)
                continue;
            const bool timed = m_span.until->time().has_value();
            const auto wanted = timed ? std::max(late[index], until[index] + lateOffsets) : until[index];
            range.until = std::max(range.from, std::min(wanted, *log.until));
            if (timed && wanted < log.until)
                m_notes.add(log.partition,
                            "A record that came over 10 minutes and 10,000 offsets late is not looked for",
                            false);
            if (until[index] > log.until && log.until < m_highWatermarks[index])
                m_notes.add(log.partition, "An open transaction ends the read early", false,
                            fmt::format(" (at {} of {})", *log.until, m_highWatermarks[index]));
        }
        m_plan.notes = m_notes.notes();
        return m_plan;
    }

private:
    enum class Edge { From, Until };

    Result<> findLogs()
    {
        const auto facts = TRY(m_view.facts());
        m_plan.far = isFar(*facts);
        const auto partitions = TRY(partitionsOf(m_span.topics, *facts));
        const auto watermarks = kafka::watermarks(m_view, topicsOf(m_span.topics), !m_span.uncommitted);
        for (const auto& partition : partitions) {
            const auto& marks = watermarks.at(partition.topic)[partition.partition];
            if (marks.end) {
                m_logs.push_back({partition, *marks.start, marks.stable.value_or(*marks.end)});
                m_highWatermarks.push_back(*marks.end);
            } else {
                m_plan.unreachable.push_back(partition);
                m_notes.add(partition, "Not read, because " + marks.error, true);
            }
        }
        if (m_logs.empty() && m_span.until)
            return fail(Error::Kind::Unreachable, "{}",
                        partitions.empty() ? "There is no partition to read" : m_notes.notes().front().text);
        return {};
    }

    Result<Offsets> offsetsOf(const Position& position, Edge edge)
    {
        Offsets offsets;
        switch (position.kind) {
        case Position::Kind::Offset: return Offsets(m_logs.size(), position.number);
        // Following from the end must not pass over a transaction that commits later.
        case Position::Kind::End:
            if (edge == Edge::Until)
                return m_highWatermarks;
            std::ranges::transform(m_logs, std::back_inserter(offsets),
                                   [](const Range& log) { return *log.until; });
            return offsets;
        case Position::Kind::Earliest:
            std::ranges::transform(m_logs, std::back_inserter(offsets), &Range::from);
            return offsets;
        case Position::Kind::Last:
            return startsOfLastRecords(m_logs, position.number, m_span.uncommitted, m_connection);
        case Position::Kind::Time: return offsetsAt(*position.time());
        case Position::Kind::Stored: return storedOffsets();
        }
        return offsets;
    }

    Result<Offsets> offsetsAt(Timestamp time)
    {
        std::vector<kafka::TimeQuery> queries;
        queries.reserve(m_logs.size());
        for (const auto& log : m_logs)
            queries.push_back({log.partition, time});
        Offsets offsets;
        for (const auto& answer : kafka::offsetsAtTimes(m_view, queries)) {
            const auto index = offsets.size();
            if (!answer)
                return within(fmt::format("Cannot look up the time in {}:{}", m_logs[index].partition.topic,
                                          m_logs[index].partition.partition),
                              answer.error());
            offsets.push_back(std::clamp(answer->value_or(m_highWatermarks[index]), m_logs[index].from,
                                         m_highWatermarks[index]));
        }
        return offsets;
    }

    Result<Offsets> storedOffsets()
    {
        const auto group = TRY(m_span.store.groupFor(m_span.group));
        std::vector<OffsetKey> keys;
        keys.reserve(m_logs.size());
        for (const auto& log : m_logs)
            keys.push_back({group, log.partition.topic, log.partition.partition});
        const auto stored = TRY(openStore(m_span.store)->fetch(keys, m_view));
        if (!stored.empty() && std::ranges::all_of(stored, &Stored::absent))
            return fail(Error::Kind::Failed, "{} has no offset for {}", m_span.store.place(),
                        describe(keys.front()));
        Offsets offsets;
        for (const auto& value : stored) {
            const auto& log = m_logs[offsets.size()];
            if (!value.error.empty())
                return fail(Error::Kind::Failed, "{}: {}", describe(keys[offsets.size()]), value.error);
            if (!value.offset)
                m_notes.add(log.partition, "Nothing is stored, so the log's start stands in", false);
            offsets.push_back(value.offset.value_or(log.from));
        }
        return offsets;
    }

    const Span& m_span;
    const Connection& m_connection;
    ClusterView& m_view;
    std::vector<Range> m_logs; ///< What can be read of each partition.
    Offsets m_highWatermarks;
    PartitionNotes m_notes;
    ReadPlan m_plan;
};

} // namespace

std::int64_t ReadPlan::offsets() const
{
    std::int64_t count = 0;
    for (const auto& range : ranges)
        count += range.length();
    return count;
}

std::string rangesText(std::span<const Range> ranges)
{
    constexpr std::size_t mostShown = 16;
    std::vector<std::string> parts(ranges.size());
    for (auto part = parts.begin();
         const auto& [partition, from, until] : ranges | std::views::take(mostShown))
        *part++ = fmt::format("{}:{} {}..{}", partition.topic, partition.partition, from, *until);
    return someOf(parts, mostShown);
}

Result<ReadPlan> planRead(const Span& span, const Connection& connection)
{
    auto view = connection.view();
    return planRead(span, connection, view);
}

Result<ReadPlan> planRead(const Span& span, const Connection& connection, ClusterView& view)
{
    return ReadPlanner(span, connection, view).plan();
}

} // namespace tidemark
