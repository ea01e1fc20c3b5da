#include "core/stores/sql/kept_rows.h"

#include "core/text/words.h"

#include <QJsonObject>
#include <QRegularExpression>

namespace tidemark {

Result<std::vector<std::string>> exactColumns(SqlConnection& sql, const std::string& table,
                                              const std::vector<std::string>& columns)
{
    static const QRegularExpression binary("^(\\w*blob|\\w*binary|bit|geometry|point)");
    auto traits =
        sql.dialect() == SqlDialect::MySql ? TRY(sql.traitsOf(table)) : ByName<SqlConnection::Traits>();
    std::vector<std::string> expressions;
    expressions.reserve(columns.size());
    for (const auto& column : columns) {
        const auto& type = traits[column].type;
        // MySQL prints a FLOAT with six digits.
        const auto* form = sql.dialect() == SqlDialect::Sqlite       ? "{}"
                           : sql.dialect() == SqlDialect::PostgreSql ? "CAST({} AS TEXT)"
                           : qt(type).contains(binary)               ? "CAST({} AS BINARY)"
                           : type.starts_with("float")               ? "CAST({} + 0e0 AS CHAR)"
                                                                     : "CAST({} AS CHAR)";
        expressions.push_back(fmt::format(fmt::runtime(form), sql.name(column)));
    }
    return expressions;
}

QJsonValue keptForm(const QVariant& value)
{
    if (value.isNull())
        return {};
    switch (value.typeId()) {
    case QMetaType::QByteArray: return QJsonObject{{"hex", QString(value.toByteArray().toHex())}};
    case QMetaType::LongLong: return QJsonObject{{"number", value.toString()}};
    case QMetaType::Double: return QJsonObject{{"number", QString::number(value.toDouble(), 'e', 17)}};
    default: return value.toString();
    }
}

std::string literalOf(const SqlConnection& sql, const QJsonValue& kept)
{
    if (kept["hex"].isString())
        return fmt::format("X'{}'",
                           QByteArray::fromHex(kept["hex"].toString().toLatin1()).toHex().toStdString());
    if (auto number = kept["number"].toString().toStdString(); parseNumber<double>(number))
        return number;
    return kept.isString() ? sql.literal(kept.toString().toStdString()) : "NULL";
}

} // namespace tidemark
