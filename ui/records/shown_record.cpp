#include "ui/records/shown_record.h"

#include "core/expr/json_text.h"

namespace tidemark::ui {

ShownRecord::ShownRecord(const Match& match)
    : kept(match), jsonProblem(match.value ? tidemark::jsonProblem(*match.value) : "")
{
    memory = kept.memory();
    notJson = !jsonProblem.empty();
    isJson = match.value && !notJson;
    undecoded = !match.valueError.empty() || !match.keyError.empty();
}

std::string_view ShownRecord::problem(bool mostlyJson) const
{
    const auto& match = kept.match();
    if (undecoded)
        return match.valueError.empty() ? match.keyError : match.valueError;
    return mostlyJson ? std::string_view(jsonProblem) : std::string_view();
}

std::size_t RecordQueue::excess() const
{
    std::size_t count = 0;
    for (auto bytes = m_bytes;
         count + 1 < m_rows.size() && (m_rows.size() - count > m_mostRows || bytes > m_mostBytes);)
        bytes -= m_rows[count++]->memory;
    return count;
}

void RecordQueue::push(SharedRecord record)
{
    m_bytes += record->memory;
    m_rows.push_back(std::move(record));
}

SharedRecord RecordQueue::pop()
{
    auto record = std::move(m_rows.front());
    m_rows.pop_front();
    m_bytes -= record->memory;
    return record;
}

} // namespace tidemark::ui
