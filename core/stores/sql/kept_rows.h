#pragma once

// How a row's other columns are kept, so that an undo puts back exactly what a delete removed.

#include "core/stores/sql/sql_connection.h"

#include <QJsonValue>

namespace tidemark {

/// For each column, an expression whose value loses nothing on its way through Qt's driver.
Result<std::vector<std::string>> exactColumns(SqlConnection& sql, const std::string& table,
                                              const std::vector<std::string>& columns);
/// Null, text, {"hex": …} or {"number": …}.
QJsonValue keptForm(const QVariant& value);
/// Safe for any JSON, since a saved plan may come from anyone.
std::string literalOf(const SqlConnection& sql, const QJsonValue& kept);

} // namespace tidemark
