#include "core/text/row_writer.h"

#include "core/text/escape.h"
#include "core/text/words.h"

#include <algorithm>

namespace tidemark {

constexpr std::size_t flushBytes = 64 * 1024;

static std::size_t displayWidth(std::string_view utf8)
{
    return std::ranges::count_if(utf8, [](char byte) { return (byte & 0xc0) != 0x80; });
}

RowWriter::RowWriter(RowFormat format, std::vector<std::string_view> columns, Output output)
    : m_format(format), m_columns(std::move(columns)), m_output(std::move(output)), m_table(m_columns.size())
{
    if (format == RowFormat::Csv)
        m_buffer = fmt::format("{}\n", fmt::join(m_columns, ","));
}

void RowWriter::add(std::initializer_list<Field> fields)
{
    switch (m_format) {
    case RowFormat::Json: addJson(fields); break;
    case RowFormat::Csv: addCsv(fields); break;
    case RowFormat::Table: addToTable(fields); break;
    }
    flush(flushBytes);
}

void RowWriter::addJson(std::initializer_list<Field> fields)
{
    auto column = m_columns.begin();
    for (const auto& [value] : fields) {
        m_buffer += column == m_columns.begin() ? "{\"" : ",\"";
        m_buffer += *column++;
        m_buffer += "\":";
        if (const auto* number = std::get_if<std::int64_t>(&value))
            appendNumber(m_buffer, *number);
        else if (const auto* text = std::get_if<std::string_view>(&value))
            appendJsonString(m_buffer, *text);
        else
            m_buffer += "null";
    }
    m_buffer += "}\n";
}

void RowWriter::addCsv(std::initializer_list<Field> fields)
{
    for (const auto& [value] : fields) {
        if (const auto* number = std::get_if<std::int64_t>(&value))
            appendNumber(m_buffer, *number);
        else if (const auto* text = std::get_if<std::string_view>(&value))
            appendCsvCell(m_buffer, *text);
        m_buffer += ',';
    }
    m_buffer.back() = '\n';
}

void RowWriter::addToTable(std::initializer_list<Field> fields)
{
    auto column = m_table.begin();
    for (const auto& [value] : fields) {
        const auto start = m_cells.size();
        if (const auto* number = std::get_if<std::int64_t>(&value)) {
            appendNumber(m_cells, *number);
            column->numeric = true;
        } else if (const auto* text = std::get_if<std::string_view>(&value)) {
            m_cells += printable(*text);
        }
        column->width = std::max(column->width, displayWidth(std::string_view(m_cells).substr(start)));
        m_cells += '\n';
        ++column;
    }
}

void RowWriter::layOutTable()
{
    std::string header;
    for (std::size_t index = 0; index < m_table.size(); ++index) {
        header += qt(m_columns[index]).toUpper().replace('_', '-').toStdString() + '\n';
        if (m_table[index].width > 0)
            m_table[index].width = std::max(m_table[index].width, m_columns[index].size());
    }
    for (std::string_view rest : {std::string_view(header), std::string_view(m_cells)}) {
        while (!rest.empty()) {
            for (const auto& [width, numeric] : m_table) {
                auto cell = rest.substr(0, rest.find('\n'));
                rest.remove_prefix(cell.size() + 1);
                if (width == 0)
                    continue;
                cell = cell.empty() ? "-" : cell;
                const auto padding = width - displayWidth(cell);
                m_buffer.append(numeric ? padding : 0, ' ')
                    .append(cell)
                    .append((numeric ? 0 : padding) + 2, ' ');
            }
            m_buffer.erase(m_buffer.find_last_not_of(' ') + 1);
            m_buffer += '\n';
            flush(flushBytes);
        }
    }
}

Result<> RowWriter::finish()
{
    if (!m_cells.empty())
        layOutTable();
    flush(1);
    return m_status;
}

void RowWriter::flush(std::size_t atLeast)
{
    if (m_buffer.size() < atLeast)
        return;
    if (m_status)
        m_status = m_output(m_buffer);
    m_buffer.clear();
}

} // namespace tidemark
