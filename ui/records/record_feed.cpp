#include "ui/records/record_feed.h"

#include "core/records/estimate.h"

namespace tidemark::ui {

constexpr std::int64_t offsetsWorthAnEstimate = 5'000'000;
constexpr std::int64_t bytesNeedingConsent = 5'000'000'000;

class RecordFeed::FeedLane final : public Lane {
public:
    explicit FeedLane(RecordFeed& feed) : m_feed(feed) {}

    Result<> add(const Match& match) override
    {
        if (m_open)
            m_records.push_back(std::make_shared<const ShownRecord>(match));
        else
            ++m_passed;
        return {};
    }

    Result<> flush() override
    {
        m_open = m_feed.offer(m_records, std::exchange(m_passed, 0));
        m_records.clear();
        return m_open || m_feed.m_query.search.narrows() ? Result<>() : cancelled();
    }

private:
    RecordFeed& m_feed;
    std::vector<SharedRecord> m_records;
    std::int64_t m_passed = 0;
    bool m_open = true;
};

RecordFeed::RecordFeed(Query query) : m_query(std::move(query)), m_waiting(tableRows / 5, tableBytes / 4) {}

/// False once a bounded read has filled the table. What is left out ends up in `records`, so that the window
/// does not wait for the lock while it is freed.
bool RecordFeed::offer(std::vector<SharedRecord>& records, std::int64_t passedOver)
{
    const std::scoped_lock lock(m_mutex);
    m_status.leftOut += passedOver;
    const bool bounded = m_query.span.until.has_value();
    const auto room = [&] {
        return !bounded || (m_admittedRows < tableRows && m_admittedBytes < tableBytes);
    };
    for (auto& record : records) {
        if (!room()) {
            ++m_status.leftOut;
            continue;
        }
        ++m_admittedRows;
        m_admittedBytes += record->memory;
        m_waiting.push(std::move(record));
    }
    for (auto excess = bounded ? 0 : m_waiting.excess(); excess > 0; --excess, ++m_status.leftOut)
        records.push_back(m_waiting.pop());
    return room();
}

RecordFeed::Ending RecordFeed::read(const Connection& connection, bool consented)
{
    const auto update = [this](const auto& change) {
        const std::scoped_lock lock(m_mutex);
        change();
    };
    Ending ending;
    const auto attempt = [&]() -> Result<ScanResult> {
        const auto filter = TRY(Filter::compile(m_query, connection));
        const auto plan = TRY(planRead(m_query.span, connection));
        update([&] { m_planned = FrozenRead{filter, plan}; });
        if (m_query.search.narrows() && plan.offsets() > offsetsWorthAnEstimate) {
            const auto bytes = TRY(estimateBytes(plan, connection));
            update([&] { m_status.estimate = bytes; });
            ending.needsConsent = bytes > bytesNeedingConsent && !consented;
            if (ending.needsConsent)
                return {};
        }
        const ScanListener listener{
            [&](const Note& note) {
                constexpr std::size_t mostNotes = 50;
                update([&] {
                    m_status.notes.erase(m_status.notes.begin(),
                                         m_status.notes.end() - std::min(mostNotes, m_status.notes.size()));
                    m_status.notes.push_back(note);
                });
            },
            [&](const ScanProgress& progress) { update([&] { m_status.progress = progress; }); }};
        return scan(m_query, filter, plan, connection, {[this] { return std::make_unique<FeedLane>(*this); }},
                    listener);
    };
    ending.result = attempt();
    ending.filledTable =
        !ending.result && ending.result.error().kind == Error::Kind::Cancelled && !connection.wait.stopped();
    return ending;
}

Result<FrozenRead> RecordFeed::frozen(const Connection& connection) const
{
    std::unique_lock lock(m_mutex);
    if (!m_planned)
        return fail(Error::Kind::Usage, "Nothing has been read yet");
    auto read = *m_planned;
    lock.unlock();
    if (auto span = m_query.span; !span.until) {
        span.from = {Position::Kind::Earliest};
        span.until = Position();
        const auto followed = std::exchange(read.plan, TRY(planRead(span, connection)));
        std::map<TopicPartition, Offset> starts;
        for (const auto& range : followed.ranges)
            starts[range.partition] = range.from;
        for (auto& range : read.plan.ranges)
            range.from = std::min(std::max(range.from, starts[range.partition]), *range.until);
    }
    return read;
}

Result<ScanResult> RecordFeed::exportTo(const std::string& path, const Connection& connection,
                                        const ScanListener& listener) const
{
    const auto [filter, plan] = TRY(frozen(connection));
    auto query = m_query;
    query.span.until = query.span.until.value_or(Position());
    return scanToFile(query, filter, plan, connection, path, RecordFormat::forFile(path), listener);
}

void RecordFeed::drain(const std::function<bool(const SharedRecord&)>& take)
{
    const std::scoped_lock lock(m_mutex);
    while (!m_waiting.rows().empty() && take(m_waiting.rows().front()))
        m_waiting.pop();
}

RecordFeed::Status RecordFeed::status() const
{
    const std::scoped_lock lock(m_mutex);
    auto status = m_status;
    status.waiting = std::ssize(m_waiting.rows());
    return status;
}

} // namespace tidemark::ui
