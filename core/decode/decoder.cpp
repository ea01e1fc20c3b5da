#include "core/decode/decoder.h"

#include "core/decode/avro.h"
#include "core/decode/protobuf.h"
#include "core/decode/schema_registry.h"
#include "core/expr/json_text.h"
#include "core/text/output.h"
#include "core/text/words.h"

#include <QtEndian>

#include <cmath>

namespace tidemark {
namespace {

using Form = Decoder::Form;
using DecodeFunction = std::function<Result<Form>(std::string_view, std::string&)>;

class FunctionDecoder final : public Decoder {
public:
    explicit FunctionDecoder(DecodeFunction function) : m_function(std::move(function)) {}
    Result<Form> decode(std::string_view bytes, std::string& out) const override
    {
        return m_function(bytes, out);
    }

private:
    DecodeFunction m_function;
};

template <class T>
Result<Form> decodeNumber(std::string_view bytes, std::string& out)
{
    if (bytes.size() != sizeof(T))
        return fail(Error::Kind::Failed, "{} where the number needs {}", counted(std::ssize(bytes), "byte"),
                    sizeof(T));
    if constexpr (std::is_integral_v<T>)
        out = fmt::to_string(qFromBigEndian<T>(bytes.data()));
    else
        appendJsonNumber(out, qFromBigEndian<T>(bytes.data()));
    return Form::Json;
}

Result<Form> checkJson(std::string_view bytes, std::string&)
{
    if (const auto problem = jsonProblem(bytes); !problem.empty())
        return fail(Error::Kind::Failed, "{}", problem);
    return Form::Raw;
}

Result<Form> checkText(std::string_view bytes, std::string&)
{
    return isUtf8(bytes) ? Result<Form>(Form::Raw)
                         : fail(Error::Kind::Failed, "not text: the bytes are not UTF-8");
}

Result<Form> toHex(std::string_view bytes, std::string& out)
{
    out = QByteArray::fromRawData(bytes.data(), std::ssize(bytes)).toHex().toStdString();
    return Form::Text;
}

/// A file's schema serves bare records, and those that a registry's serializer framed.
Result<DecodeFunction> fromAvroFile(const std::string& path)
{
    const auto schema = AvroSchema::parse({TRY(loadText(path, 16 << 20))});
    if (!schema)
        return fail(Error::Kind::Usage, "{}: {}", path, schema.error().message);
    return [schema = *schema](std::string_view bytes, std::string& out) -> Result<Form> {
        const auto bare = schema->decode(bytes, out);
        if (bare)
            return Form::Json;
        out.clear();
        if (const auto frame = unframe(bytes); frame && schema->decode(frame->payload, out))
            return Form::Json;
        return std::unexpected(bare.error());
    };
}

Result<DecodeFunction> fromProtoFile(std::string_view argument)
{
    const auto hash = argument.rfind('#');
    const auto schema = TRY(
        ProtobufSchema::load(std::string(argument.substr(0, hash)),
                             hash == std::string_view::npos ? "" : std::string(argument.substr(hash + 1))));
    return [schema](std::string_view bytes, std::string& out) -> Result<Form> {
        const auto frame = unframe(bytes); // no bare message starts with a zero byte
        TRY(frame ? schema->decodeIndexed(frame->payload, out) : schema->decode(bytes, out));
        return Form::Json;
    };
}

Result<DecodeFunction> functionFor(std::string_view format, const std::shared_ptr<SchemaRegistry>& registry)
{
    static const std::map<std::string_view, DecodeFunction> simple{{"raw", nullptr},
                                                                   {"text", checkText},
                                                                   {"string", checkText},
                                                                   {"json", checkJson},
                                                                   {"hex", toHex},
                                                                   {"int16", decodeNumber<qint16>},
                                                                   {"int32", decodeNumber<qint32>},
                                                                   {"int", decodeNumber<qint32>},
                                                                   {"int64", decodeNumber<qint64>},
                                                                   {"long", decodeNumber<qint64>},
                                                                   {"uint32", decodeNumber<quint32>},
                                                                   {"uint64", decodeNumber<quint64>},
                                                                   {"float", decodeNumber<float>},
                                                                   {"double", decodeNumber<double>}};
    if (const auto found = simple.find(format); found != simple.end())
        return found->second;
    if (format.starts_with("avro:"))
        return fromAvroFile(std::string(format.substr(5)));
    if (format.starts_with("protobuf:"))
        return fromProtoFile(format.substr(9));
    const bool automatic = format == "auto";
    if (!automatic && format != "avro" && format != "protobuf" && format != "json-schema" &&
        format != "registry") {
        return fail(Error::Kind::Usage,
                    "{} is not a format; choose auto, raw, text, json, hex, int16, int32, int64, uint32, "
                    "uint64, float, double, "
                    "avro[:FILE], protobuf[:FILE[#MESSAGE]] or json-schema",
                    inQuotes(format));
    }
    if (!registry && format == "json-schema") {
        return [](std::string_view bytes, std::string& out) -> Result<Form> {
            const auto frame = unframe(bytes);
            out = frame ? frame->payload : bytes;
            TRY(checkJson(out, out));
            return Form::Json;
        };
    }
    if (!registry)
        return automatic ? Result<DecodeFunction>(nullptr)
                         : fail(Error::Kind::Usage, "{0} needs a schema registry, or a file as in {0}:FILE",
                                format);
    return [registry, automatic](std::string_view bytes, std::string& out) -> Result<Form> {
        const auto frame = unframe(bytes);
        // A small big-endian number starts like a frame, but no schema has the ID 0.
        if (automatic && (!frame || frame->schemaId == 0))
            return Form::Raw;
        if (!frame)
            return fail(Error::Kind::Failed, "it lacks the registry's magic byte and schema ID");
        TRY(registry->decode(*frame, out));
        return Form::Json;
    };
}

template <class T>
void appendReal(std::string& out, T number)
{
    if (std::isfinite(number))
        out += fmt::to_string(number);
    else // JSON has no such numbers
        out += std::isnan(number) ? "\"NaN\"" : number > 0 ? "\"Infinity\"" : "\"-Infinity\"";
}

} // namespace

Result<std::shared_ptr<const Decoder>> Decoder::create(std::string_view format,
                                                       const std::shared_ptr<SchemaRegistry>& registry)
{
    auto function = TRY(functionFor(format, registry));
    return function ? std::make_shared<FunctionDecoder>(std::move(function)) : nullptr;
}

void appendJsonNumber(std::string& out, double number)
{
    appendReal(out, number);
}

void appendJsonNumber(std::string& out, float number)
{
    appendReal(out, number);
}

} // namespace tidemark
