#include "core/decode/protobuf.h"

#include "core/decode/decoder.h"
#include "core/decode/protobuf_json.h"
#include "core/text/output.h"
#include "core/text/words.h"

#include <QDir>
#include <google/protobuf/compiler/parser.h>
#include <google/protobuf/descriptor_database.h>
#include <google/protobuf/dynamic_message.h>
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/wire_format_lite.h>

namespace tidemark {
namespace {

namespace pb = google::protobuf;
using FindImport = std::function<Result<std::optional<std::string>>(const std::string&)>;

/// Keeps the first complaint of the parser or the pool.
struct FirstProtoError final : pb::io::ErrorCollector, pb::DescriptorPool::ErrorCollector {
    std::string text;

    void AddError(int line, pb::io::ColumnNumber, const std::string& message) override
    {
        text = text.empty() ? fmt::format("line {}: {}", line + 1, message) : text;
    }
    void AddError(const std::string&, const std::string& element, const pb::Message*, ErrorLocation,
                  const std::string& message) override
    {
        text = text.empty() ? fmt::format("{}: {}", element, message) : text;
    }
};

constexpr int deepestProto = 100;

/// The parser would overflow its stack.
bool nestsTooDeep(const std::string& text)
{
    FirstProtoError ignored;
    pb::io::ArrayInputStream stream(text.data(), static_cast<int>(text.size()));
    int depth = 0;
    for (pb::io::Tokenizer tokenizer(&stream, &ignored); depth <= deepestProto && tokenizer.Next();) {
        const auto& token = tokenizer.current().text;
        depth = std::max(0, depth + (token == "{" || token == "<"   ? 1
                                     : token == "}" || token == ">" ? -1
                                                                    : 0));
    }
    return depth > deepestProto;
}

class ReflectedSchema final : public ProtobufSchema {
public:
    Result<> build(const std::string& name, const std::string& text, const FindImport& find,
                   const std::string& message)
    {
        static std::once_flag silenced; // it would log each record that fails
        std::call_once(silenced, pb::SetLogHandler, nullptr);
        m_file = TRY(add(name, text, find));
        if (m_file->message_type_count() == 0)
            return fail(Error::Kind::Usage, "{} defines no message", name);
        m_named = !message.empty();
        m_default = m_named ? m_pool.FindMessageTypeByName(message) : m_file->message_type(0);
        m_default = m_default ? m_default : m_pool.FindMessageTypeByName(m_file->package() + "." + message);
        if (!m_default)
            return fail(Error::Kind::Usage, "{} has no message {}", name, inQuotes(message));
        return {};
    }

    Result<> decode(std::string_view bytes, std::string& out) const override
    {
        return decodeAs(m_default, bytes, out);
    }

    Result<> decodeIndexed(std::string_view bytes, std::string& out) const override
    {
        pb::io::CodedInputStream input(reinterpret_cast<const std::uint8_t*>(bytes.data()),
                                       static_cast<int>(bytes.size()));
        const auto next = [&] {
            std::uint32_t zigzag = 0;
            return input.ReadVarint32(&zigzag) ? pb::internal::WireFormatLite::ZigZagDecode32(zigzag) : -1;
        };
        const int count = next();
        const pb::Descriptor* type = count == 0 ? m_file->message_type(0) : nullptr;
        for (int step = 0; step < count; ++step) {
            const int index = next();
            if (index < 0 || index >= (type ? type->nested_type_count() : m_file->message_type_count())) {
                type = nullptr;
                break;
            }
            type = type ? type->nested_type(index) : m_file->message_type(index);
        }
        if (!type)
            return fail(Error::Kind::Failed, "the Protobuf schema has no message with these indexes");
        return decodeAs(m_named ? m_default : type, bytes.substr(input.CurrentPosition()), out);
    }

private:
    Result<> decodeAs(const pb::Descriptor* type, std::string_view bytes, std::string& out) const
    {
        const std::unique_ptr<pb::Message> message(m_factory.GetPrototype(type)->New());
        if (!message->ParseFromArray(bytes.data(), static_cast<int>(bytes.size())))
            return fail(Error::Kind::Failed, "not a Protobuf {}", type->full_name());
        appendMessageJson(out, *message);
        if (out.size() > largestDecoded)
            return fail(Error::Kind::Failed, "it decodes to over {} MB", largestDecoded >> 20);
        return {};
    }

    Result<const pb::FileDescriptor*> add(const std::string& name, const std::string& text,
                                          const FindImport& find)
    {
        m_seen.insert(name);
        if (nestsTooDeep(text))
            return fail(Error::Kind::Usage, "{} nests over {} deep", name, deepestProto);
        FirstProtoError error;
        pb::io::ArrayInputStream stream(text.data(), static_cast<int>(text.size()));
        pb::io::Tokenizer tokenizer(&stream, &error);
        pb::compiler::Parser parser;
        parser.RecordErrorsTo(&error);
        pb::FileDescriptorProto file;
        if (!parser.Parse(&tokenizer, &file))
            return fail(Error::Kind::Usage, "{}: {}", name, error.text);
        file.set_name(name);
        for (const auto& import : file.dependency()) {
            if (m_seen.contains(import) || pb::DescriptorPool::generated_pool()->FindFileByName(import))
                continue;
            const auto imported = TRY(find(import));
            if (!imported)
                return fail(Error::Kind::Usage, "{}: cannot find its import {}", name, inQuotes(import));
            TRY(add(import, *imported, find));
        }
        const auto* built = m_pool.BuildFileCollectingErrors(file, &error);
        if (!built)
            return fail(Error::Kind::Usage, "{}: {}", name, error.text);
        return built;
    }

    pb::DescriptorPool m_pool{pb::DescriptorPool::generated_pool()}; // which holds the well-known types
    mutable pb::DynamicMessageFactory m_factory;
    std::set<std::string> m_seen;
    const pb::FileDescriptor* m_file = nullptr;
    const pb::Descriptor* m_default = nullptr;
    bool m_named = false;
};

} // namespace

Result<std::shared_ptr<const ProtobufSchema>> ProtobufSchema::load(const std::string& path,
                                                                   const std::string& message)
{
    constexpr std::int64_t largestProto = 16 << 20;
    const auto find = [&](const std::string& import) -> Result<std::optional<std::string>> {
        auto folder = QFileInfo(qt(path)).absoluteDir();
        while (!folder.exists(qt(import))) {
            if (!folder.cdUp())
                return std::nullopt;
        }
        return TRY(loadText(folder.filePath(qt(import)).toStdString(), largestProto));
    };
    auto schema = std::make_shared<ReflectedSchema>();
    TRY(schema->build(path, TRY(loadText(path, largestProto)), find, message));
    return schema;
}

Result<std::shared_ptr<const ProtobufSchema>> ProtobufSchema::parse(const std::string& text,
                                                                    const ByName<std::string>& imports)
{
    auto schema = std::make_shared<ReflectedSchema>();
    TRY(schema->build(
        "the registry's schema", text,
        [&](const std::string& name) {
            return imports.contains(name) ? std::optional(imports.at(name)) : std::nullopt;
        },
        ""));
    return schema;
}

} // namespace tidemark
