#pragma once

#include "core/text/output.h"

#include <optional>
#include <variant>
#include <vector>

namespace tidemark {

enum class RowFormat { Table, Json, Csv };

/// Null, a number or text.
struct Field {
    std::variant<std::monostate, std::int64_t, std::string_view> value;

    Field() = default;
    Field(std::int64_t number) : value(number) {}
    /// Empty text is null.
    Field(std::string_view text) : value(text.empty() ? decltype(value)() : text) {}
    Field(const std::string& text) : Field(std::string_view(text)) {}
    template <class T>
    Field(const std::optional<T>& maybe) : Field(maybe ? Field(*maybe) : Field())
    {
    }
};

/// Writes rows as an aligned table, JSON Lines or CSV. Only a table is held until finish().
class RowWriter {
public:
    RowWriter(RowFormat format, std::vector<std::string_view> columns, Output output);

    void add(std::initializer_list<Field> fields);
    /// Reports the first write that failed. A table leaves out the columns that are null throughout.
    Result<> finish();

private:
    struct TableColumn {
        std::size_t width = 0;
        bool numeric = false;
    };

    void addJson(std::initializer_list<Field> fields);
    void addCsv(std::initializer_list<Field> fields);
    void addToTable(std::initializer_list<Field> fields);
    void layOutTable();
    void flush(std::size_t atLeast);

    RowFormat m_format;
    std::vector<std::string_view> m_columns;
    Output m_output;
    std::string m_buffer;
    std::string m_cells; ///< The table's cells, each ended by a newline.
    std::vector<TableColumn> m_table;
    Result<> m_status;
};

} // namespace tidemark
