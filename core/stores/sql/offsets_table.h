#pragma once

#include "core/model/change.h"
#include "core/stores/sql/sql_connection.h"

namespace tidemark {

/// The statements on the user's table of offsets.
class OffsetsTable {
public:
    using Rows = std::map<OffsetKey, Stored>;
    enum class Depth {
        Offsets,
        WholeRows, ///< `Stored::bytes` has every column, as JSON, for an undo to put back.
        Locked,    ///< The same, held until the transaction ends.
    };

    /// Matches the store's column names to the table's. Both arguments must outlive it.
    static Result<OffsetsTable> open(SqlConnection& sql, const StoreSpec& spec);

    /// At least the selected rows. `strays` counts those with no topic or partition.
    Result<Rows> read(const Selector& selector, Depth depth, std::int64_t* strays = nullptr);
    /// In the caller's transaction. Gives the first change whose row is not as it expects, and then has
    /// written nothing.
    Result<std::optional<std::size_t>> write(std::span<const Change> changes);

private:
    OffsetsTable(SqlConnection& sql, const StoreSpec& spec) : m_sql(&sql), m_spec(&spec) {}

    Result<std::string> findColumn(std::string_view role, const std::string& named, bool required) const;
    std::string where(const Selector& selector) const;
    Result<> update(std::span<const Change* const> changes);
    Result<> insert(std::span<const Change* const> changes);
    std::string newValue(const Change& change, const std::string& column) const;

    SqlConnection* m_sql;
    const StoreSpec* m_spec;
    std::vector<std::string> m_columns;
    std::string m_group, m_topic, m_partition, m_offset; ///< Empty where a constant stands in.
    bool m_partitionIsText = false;
};

} // namespace tidemark
