#include "core/decode/protobuf_json.h"

#include "core/decode/decoder.h"
#include "core/text/escape.h"
#include "core/text/times.h"

#include <google/protobuf/descriptor.h>
#include <google/protobuf/message.h>
#include <google/protobuf/unknown_field_set.h>

namespace tidemark {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

/// `index` is the place in a repeated field, or -1.
static void appendFieldValue(std::string& out, const Message& message, const FieldDescriptor* field,
                             int index)
{
    const auto& reflection = *message.GetReflection();
#define VALUE(Type)                                                                                          \
    (index < 0 ? reflection.Get##Type(message, field) : reflection.GetRepeated##Type(message, field, index))
    switch (field->cpp_type()) {
    case FieldDescriptor::CPPTYPE_INT32: out += fmt::to_string(VALUE(Int32)); break;
    case FieldDescriptor::CPPTYPE_INT64: out += fmt::to_string(VALUE(Int64)); break;
    case FieldDescriptor::CPPTYPE_UINT32: out += fmt::to_string(VALUE(UInt32)); break;
    case FieldDescriptor::CPPTYPE_UINT64: out += fmt::to_string(VALUE(UInt64)); break;
    case FieldDescriptor::CPPTYPE_BOOL: out += fmt::to_string(VALUE(Bool)); break;
    case FieldDescriptor::CPPTYPE_DOUBLE: appendJsonNumber(out, VALUE(Double)); break;
    case FieldDescriptor::CPPTYPE_FLOAT: appendJsonNumber(out, VALUE(Float)); break;
    case FieldDescriptor::CPPTYPE_MESSAGE: appendMessageJson(out, VALUE(Message)); break;
    case FieldDescriptor::CPPTYPE_STRING:
        (field->type() == FieldDescriptor::TYPE_BYTES ? appendJsonBase64 : appendJsonString)(out,
                                                                                             VALUE(String));
        break;
    case FieldDescriptor::CPPTYPE_ENUM:
        if (const auto* symbol = field->enum_type()->FindValueByNumber(VALUE(EnumValue)))
            appendJsonString(out, symbol->name());
        else
            out += fmt::to_string(VALUE(EnumValue));
        break;
    }
#undef VALUE
}

static void appendRepeated(std::string& out, const Message& message, const FieldDescriptor* field)
{
    const auto& reflection = *message.GetReflection();
    out += field->is_map() ? '{' : '[';
    for (int index = 0, count = reflection.FieldSize(message, field);
         index < count && out.size() <= largestDecoded; ++index) {
        out += index > 0 ? "," : "";
        if (!field->is_map()) {
            appendFieldValue(out, message, field, index);
            continue;
        }
        const auto& entry = reflection.GetRepeatedMessage(message, field, index);
        const auto* key = field->message_type()->map_key();
        const auto* quote = key->cpp_type() == FieldDescriptor::CPPTYPE_STRING ? "" : "\"";
        out += quote;
        appendFieldValue(out, entry, key, -1);
        out.append(quote).push_back(':');
        appendFieldValue(out, entry, field->message_type()->map_value(), -1);
    }
    out += field->is_map() ? '}' : ']';
}

void appendMessageJson(std::string& out, const Message& message)
{
    const auto& type = *message.GetDescriptor();
    const auto& reflection = *message.GetReflection();
    if (type.well_known_type() == google::protobuf::Descriptor::WELLKNOWNTYPE_TIMESTAMP) {
        if (const auto time = preciseTime(reflection.GetInt64(message, type.field(0)),
                                          reflection.GetInt32(message, type.field(1)), 9))
            return appendJsonString(out, *time + "Z");
    }
    if (type.file()->name() == "google/protobuf/wrappers.proto")
        return appendFieldValue(out, message, type.field(0), -1);

    out += '{';
    const auto start = out.size();
    for (int index = 0; index < type.field_count(); ++index) {
        const auto* field = type.field(index);
        if (field->has_presence() && !reflection.HasField(message, field))
            continue;
        out += out.size() > start ? "," : "";
        appendJsonString(out, field->name());
        out += ':';
        if (field->is_repeated())
            appendRepeated(out, message, field);
        else
            appendFieldValue(out, message, field, -1);
    }
    // Almost any bytes parse as some message, so those that the schema has no place for must show.
    if (std::string unknown; !reflection.GetUnknownFields(message).empty() &&
                             reflection.GetUnknownFields(message).SerializeToString(&unknown)) {
        out += out.size() > start ? ",\"_unknown_fields\":" : "\"_unknown_fields\":";
        appendJsonBase64(out, unknown);
    }
    out += '}';
}

} // namespace tidemark
