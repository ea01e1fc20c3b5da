#include "core/decode/avro.h"
#include "core/text/escape.h"
#include "core/text/words.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace tidemark {
namespace {

class AvroSchemaParser {
public:
    using Kind = AvroType::Kind;
    using Logical = AvroType::Logical;

    explicit AvroSchemaParser(std::deque<AvroType>& types) : m_types(types) {}

    Result<const AvroType*> parse(const QJsonValue& json, const QString& space)
    {
        static const std::map<QString, Kind> kinds{
            {"null", Kind::Null},    {"boolean", Kind::Boolean}, {"int", Kind::Int},
            {"long", Kind::Long},    {"float", Kind::Float},     {"double", Kind::Double},
            {"bytes", Kind::Bytes},  {"string", Kind::String},   {"record", Kind::Record},
            {"error", Kind::Record}, {"enum", Kind::Enum},       {"array", Kind::Array},
            {"map", Kind::Map},      {"fixed", Kind::Fixed}};
        if (json.isArray()) {
            auto& type = m_types.emplace_back(AvroType{Kind::Union});
            for (const auto branches = json.toArray(); const auto& branch : branches)
                type.children.push_back(TRY(parse(branch, space)));
            return &type;
        }
        if (json.isObject() && (json["type"].isObject() || json["type"].isArray()))
            return parse(json["type"], space);
        const auto name = (json.isObject() ? json["type"] : json).toString();
        const auto kind = kinds.find(name);
        if (kind == kinds.end() || (!json.isObject() && kind->second >= Kind::Record)) {
            const auto* named = m_named.value(space + '.' + name, m_named.value(name));
            if (!named)
                return fail(Error::Kind::Failed, "the Avro schema has no type {}",
                            inQuotes(name.toStdString()));
            return named;
        }
        auto& type = m_types.emplace_back(AvroType{kind->second});
        TRY(fill(type, json, space));
        setLogical(type, json);
        return &type;
    }

private:
    static std::string quoted(const QJsonValue& name)
    {
        std::string text;
        appendJsonString(text, name.toString().toStdString());
        return text;
    }

    Result<> fill(AvroType& type, const QJsonValue& json, QString space)
    {
        if (type.kind == Kind::Record || type.kind == Kind::Enum || type.kind == Kind::Fixed) {
            const auto name = json["name"].toString();
            space = name.contains('.') ? name.section('.', 0, -2) : json["namespace"].toString(space);
            if (constexpr qsizetype longestName = 1024; name.size() + space.size() > longestName)
                return fail(Error::Kind::Failed, "the Avro schema has a name of over {} characters",
                            longestName);
            m_named[space.isEmpty() || name.contains('.') ? name : space + '.' + name] = &type;
        }
        if (type.kind == Kind::Array || type.kind == Kind::Map)
            type.children.push_back(TRY(parse(json[type.kind == Kind::Array ? "items" : "values"], space)));
        type.size = json["size"].toInteger();
        for (const auto symbols = json["symbols"].toArray(); const auto& symbol : symbols)
            type.names.push_back(quoted(symbol));
        if (type.kind == Kind::Record && !json["fields"].isArray())
            return fail(Error::Kind::Failed, "the Avro record {} has no fields",
                        inQuotes(json["name"].toString().toStdString()));
        for (const auto fields = type.kind == Kind::Record ? json["fields"].toArray() : QJsonArray();
             const QJsonValue field : fields) {
            type.names.push_back(quoted(field["name"]));
            type.children.push_back(TRY(parse(field["type"], space)));
        }
        return {};
    }

    /// Avro says to ignore a logical type that is unknown or does not fit.
    static void setLogical(AvroType& type, const QJsonValue& json)
    {
        const auto name = json["logicalType"].toString();
        const bool whole = type.kind == Kind::Int || type.kind == Kind::Long,
                   binary = type.kind == Kind::Bytes || type.kind == Kind::Fixed;
        type.digits = name.endsWith("-millis")   ? 3
                      : name.endsWith("-micros") ? 6
                      : name.endsWith("-nanos")  ? 9
                                                 : json["scale"].toInt();
        if (name == "decimal" && binary && type.digits >= 0 && type.digits <= 1000)
            type.logical = Logical::Decimal;
        else if (name == "date" && whole)
            type.logical = Logical::Date;
        else if (whole && type.digits > 0 && type.digits <= 9 && name.contains("time"))
            type.logical = name.startsWith("time-")    ? Logical::Time
                           : name.startsWith("local-") ? Logical::LocalTimestamp
                                                       : Logical::Timestamp;
        else if (name == "duration" && type.kind == Kind::Fixed && type.size == 12)
            type.logical = Logical::Duration;
        else if (name == "uuid" && type.kind == Kind::Fixed && type.size == 16)
            type.logical = Logical::Uuid;
    }

    std::deque<AvroType>& m_types;
    QHash<QString, const AvroType*> m_named;
};

} // namespace

Result<std::shared_ptr<const AvroSchema>> AvroSchema::parse(const std::vector<std::string>& texts)
{
    auto schema = std::make_shared<AvroSchema>();
    AvroSchemaParser parser(schema->m_types);
    for (const auto& text : texts) {
        QJsonParseError error;
        const auto json = QJsonDocument::fromJson(QByteArray::fromStdString("[" + text + "]"),
                                                  &error); // a schema may be a bare "long"
        if (error.error != QJsonParseError::NoError)
            return fail(Error::Kind::Failed, "the Avro schema is not JSON: {}",
                        error.errorString().toStdString());
        schema->m_root = TRY(parser.parse(json[0], {}));
    }
    return schema;
}

} // namespace tidemark
