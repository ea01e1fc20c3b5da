#pragma once

#include "core/records/match.h"

#include <deque>

namespace tidemark::ui {

struct ShownRecord {
    explicit ShownRecord(const Match& match);

    // What the window's thread asks of every record in a flood, together in one line of the cache.
    std::size_t memory = 0;
    bool isJson = false, notJson = false, undecoded = false;

    KeptMatch kept;
    std::string jsonProblem; ///< Why the value, once decoded, is not JSON.

    /// Why it fails to decode. Where most values are JSON, one that is not counts as failing.
    std::string_view problem(bool mostlyJson) const;
};
using SharedRecord = std::shared_ptr<const ShownRecord>;

/// A run of records, bounded in rows and bytes.
class RecordQueue {
public:
    RecordQueue(std::size_t mostRows, std::size_t mostBytes) : m_mostRows(mostRows), m_mostBytes(mostBytes) {}

    const std::deque<SharedRecord>& rows() const { return m_rows; }
    std::size_t bytes() const { return m_bytes; }
    /// How many of the oldest must go for the rest to be within bounds. The newest always stays.
    std::size_t excess() const;
    void push(SharedRecord record);
    SharedRecord pop();

private:
    std::deque<SharedRecord> m_rows;
    std::size_t m_bytes = 0;
    std::size_t m_mostRows, m_mostBytes;
};

} // namespace tidemark::ui
