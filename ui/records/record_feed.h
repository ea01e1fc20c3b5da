#pragma once

#include "core/replay/replay.h"
#include "ui/records/shown_record.h"

namespace tidemark::ui {

/// Carries one read's matches from the reading threads to the window. When the window falls behind a
/// live topic the oldest are left out; in a bounded read, those past what a table holds. Thread-safe.
class RecordFeed {
public:
    struct Status {
        ScanProgress progress;
        std::vector<Note> notes;
        std::int64_t waiting = 0;
        std::int64_t leftOut = 0;
        std::optional<std::int64_t> estimate;
    };
    struct Ending {
        Result<ScanResult> result;
        bool filledTable = false;  ///< A read with no filter has nothing to count past that.
        bool needsConsent = false; ///< The estimate was so large that nothing was read.
    };

    static constexpr std::size_t tableRows = 50'000, tableBytes = 64 << 20;

    explicit RecordFeed(Query query);
    const Query& query() const { return m_query; }

    /// Blocks until the read ends.
    Ending read(const Connection& connection, bool consented);
    /// The range that is being read, up to the end as it is now if the read follows.
    Result<FrozenRead> frozen(const Connection& connection) const;
    /// Writes every match of that range.
    Result<ScanResult> exportTo(const std::string& path, const Connection& connection,
                                const ScanListener& listener) const;

    /// Hands over waiting records for as long as `take` accepts them.
    void drain(const std::function<bool(const SharedRecord&)>& take);
    Status status() const;

private:
    class FeedLane;
    bool offer(std::vector<SharedRecord>& records, std::int64_t passedOver);

    const Query m_query;
    mutable std::mutex m_mutex;
    RecordQueue m_waiting;
    std::size_t m_admittedRows = 0, m_admittedBytes = 0;
    std::optional<FrozenRead> m_planned;
    Status m_status;
};

} // namespace tidemark::ui
