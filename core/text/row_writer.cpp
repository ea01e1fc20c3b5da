#include "core/text/row_writer.h"

#include "core/text/escape.h"
#include "core/text/words.h"

#include <algorithm>

namespace tidemark {

constexpr std::size_t flushBytes = 1 << 20;

static std::size_t displayWidth(std::string_view utf8)
{
    return std::ranges::count_if(utf8, [](char byte) { return (byte & 0xc0) != 0x80; });
}

RowWriter::RowWriter(RowFormat format, const std::vector<std::string_view>& columns, Output output)
    : m_format(format), m_columns(columns.size()), m_output(std::move(output))
{
    for (std::size_t index = 0; index < columns.size(); ++index) {
        auto& column = m_columns[index];
        column.name = columns[index];
        if (format == RowFormat::Json)
            column.cell = fmt::format("{}\"{}\":", index == 0 ? '{' : ',', column.name);
        else if (format == RowFormat::Csv && index > 0)
            column.cell = ",";
        column.lead = column.cell.size();
        encode(column, {});
    }
    if (format == RowFormat::Csv)
        m_buffer = fmt::format("{}\n", fmt::join(columns, ","));
}

void RowWriter::encode(Column& column, const Field& field)
{
    auto& cell = column.cell;
    cell.erase(column.lead);
    column.last = field.value;
    if (const auto* number = std::get_if<std::int64_t>(&field.value)) {
        appendNumber(cell, *number);
        column.numeric = true;
    } else if (const auto* text = std::get_if<std::string_view>(&field.value)) {
        column.last = column.lastText = *text;
        switch (m_format) {
        case RowFormat::Json: appendJsonString(cell, *text); break;
        case RowFormat::Csv: appendCsvCell(cell, *text); break;
        case RowFormat::Table: cell += printable(*text); break;
        }
    } else if (m_format == RowFormat::Json) {
        cell += "null";
    }
    if (m_format == RowFormat::Table) {
        column.width = std::max(column.width, displayWidth(cell));
        cell += '\n';
    } else if (&column == &m_columns.back()) {
        cell += m_format == RowFormat::Json ? "}\n" : "\n";
    }
}

void RowWriter::add(std::initializer_list<Field> fields)
{
    auto& text = m_format == RowFormat::Table ? m_cells : m_buffer;
    auto size = text.size();
    for (auto column = m_columns.begin(); const auto& field : fields) {
        if (field.value != column->last)
            encode(*column, field);
        size += column++->cell.size();
    }
    text.resize_and_overwrite(size, [&, used = text.size()](char* begin, std::size_t) {
        for (auto* at = begin + used; const auto& column : m_columns)
            at += column.cell.copy(at, column.cell.size()); // GCC 12 makes a loop over bytes of ranges::copy
        return size;
    });
    flushIfFull();
}

void RowWriter::layOutTable()
{
    std::string header;
    for (auto& column : m_columns) {
        header += qt(column.name).toUpper().replace('_', '-').toStdString() + '\n';
        if (column.width > 0)
            column.width = std::max(column.width, column.name.size());
    }
    for (std::string_view rest : {std::string_view(header), std::string_view(m_cells)}) {
        while (!rest.empty()) {
            for (const auto& column : m_columns) {
                auto cell = rest.substr(0, rest.find('\n'));
                rest.remove_prefix(cell.size() + 1);
                if (column.width == 0)
                    continue;
                cell = cell.empty() ? "-" : cell;
                const auto padding = column.width - displayWidth(cell);
                m_buffer.append(column.numeric ? padding : 0, ' ')
                    .append(cell)
                    .append((column.numeric ? 0 : padding) + 2, ' ');
            }
            m_buffer.erase(m_buffer.find_last_not_of(' ') + 1);
            m_buffer += '\n';
            flushIfFull();
        }
    }
}

Result<> RowWriter::finish()
{
    if (!m_cells.empty())
        layOutTable();
    awaitWrite();
    return m_status && !m_buffer.empty() ? m_output(m_buffer) : m_status;
}

void RowWriter::awaitWrite()
{
    if (m_write.valid())
        m_status = m_write.get();
}

/// Writing costs as much as formatting, so the two overlap.
void RowWriter::flushIfFull()
{
    if (m_buffer.size() < flushBytes)
        return;
    awaitWrite();
    m_buffer.swap(m_writing);
    m_buffer.clear();
    if (m_status)
        m_write = std::async(std::launch::async, [this] { return m_output(m_writing); });
}

} // namespace tidemark
