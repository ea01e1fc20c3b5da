#pragma once

#include "core/text/output.h"

#include <future>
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
/// The output may be called on another thread, one call at a time.
class RowWriter {
public:
    RowWriter(RowFormat format, const std::vector<std::string_view>& columns, Output output);
    RowWriter(const RowWriter&) = delete;
    RowWriter& operator=(const RowWriter&) = delete;
    ~RowWriter() = default;

    /// One field for each column.
    void add(std::initializer_list<Field> fields);
    /// Reports the first write that failed. A table leaves out the columns that are null throughout.
    Result<> finish();

private:
    /// Most cells repeat the one above, so each column keeps its last, ready to write.
    struct Column {
        std::string_view name;
        decltype(Field::value) last;
        std::string lastText; ///< What `last` views.
        std::string cell;     ///< With the punctuation around it.
        std::size_t lead = 0; ///< The size of the punctuation before it.
        std::size_t width = 0;
        bool numeric = false;
    };

    void encode(Column& column, const Field& field);
    void layOutTable();
    void flushIfFull();
    void awaitWrite();

    RowFormat m_format;
    std::vector<Column> m_columns;
    Output m_output;
    std::string m_buffer, m_writing;
    std::string m_cells; ///< The table's cells, each ended by a newline.
    Result<> m_status;
    std::future<Result<>> m_write;
};

} // namespace tidemark
