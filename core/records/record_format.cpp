#include "core/records/record_format.h"

#include "core/text/escape.h"
#include "core/text/words.h"

namespace tidemark {
namespace {

void appendNullable(std::string& out, Bytes text)
{
    if (text)
        appendJsonString(out, *text);
    else
        out += "null";
}

/// What a key or a value is written as: text where there is some, and the exact bytes wherever the
/// text is not them.
struct Written {
    Bytes text, exact;

    Written(Bytes shown, Bytes raw, bool decoded)
    {
        const bool binary = shown && !isUtf8(*shown);
        text = binary ? std::nullopt : shown;
        exact = binary || decoded ? raw : std::nullopt;
    }
};

void appendJsonPart(std::string& out, std::string_view name, const Written& part, std::string_view error)
{
    const auto member = [&](std::string_view suffix) -> std::string& {
        return out.append(",\"").append(name).append(suffix).append("\":");
    };
    appendNullable(member(""), part.text);
    if (part.exact)
        appendJsonBase64(member("_base64"), *part.exact);
    if (!error.empty())
        appendJsonString(member("_error"), error);
}

void appendJsonRecord(std::string& out, const Match& match)
{
    const auto& record = *match.raw;
    out.append("{\"topic\":\"").append(record.topic).append("\",\"partition\":");
    appendNumber(out, record.partition);
    appendNumber(out += ",\"offset\":", record.offset);
    out += ",\"timestamp\":";
    if (record.timestamp)
        appendNumber(out, millisOf(*record.timestamp));
    else
        out += "null";
    appendJsonPart(out, "key", {match.key, record.key, match.keyDecoded()}, match.keyError);
    appendJsonPart(out, "value", {match.value, record.value, match.valueDecoded()}, match.valueError);
    appendJsonHeaders(out += ",\"headers\":", record.headers);
    out += "}\n";
}

void appendCsvRecord(std::string& out, const Match& match)
{
    const auto& record = *match.raw;
    const auto cell = [&](Bytes text) {
        if (out += ','; text)
            appendCsvCell(out, *text);
    };
    const auto encoded = [&](Bytes bytes) { cell(bytes ? Bytes(toBase64(*bytes)) : std::nullopt); };
    const Written key(match.key, record.key, false), value(match.value, record.value, false);
    appendCsvCell(out, record.topic);
    out += fmt::format(",{},{},", record.partition, record.offset);
    if (record.timestamp)
        appendNumber(out, millisOf(*record.timestamp));
    cell(key.text);
    cell(value.text);
    std::string headers;
    appendJsonHeaders(headers, record.headers);
    cell(headers);
    encoded(key.exact);
    encoded(value.exact);
    const auto error = match.valueError.empty() ? match.keyError : match.valueError;
    cell(error.empty() ? Bytes() : error);
    out += '\n';
}

} // namespace

void appendJsonHeaders(std::string& out, std::span<const Header> headers)
{
    out += '[';
    for (const auto& header : headers) {
        const Written value(header.value, header.value, false);
        appendJsonString(out += &header == headers.data() ? "[" : ",[", header.name);
        appendNullable(out += ',', value.text);
        if (value.exact)
            appendJsonBase64(out += ',', *value.exact);
        out += ']';
    }
    out += ']';
}

Result<RecordFormat> RecordFormat::named(std::string_view name)
{
    if (name != "value" && name != "json" && name != "csv")
        return fail(Error::Kind::Usage, "the format must be value, json or csv, not {}", inQuotes(name));
    return RecordFormat(name == "json" ? Kind::Json : name == "csv" ? Kind::Csv : Kind::Value);
}

RecordFormat RecordFormat::forFile(std::string_view path)
{
    return RecordFormat(path.ends_with(".csv")   ? Kind::Csv
                        : path.ends_with(".txt") ? Kind::Value
                                                 : Kind::Json);
}

Result<RecordFormat> RecordFormat::custom(std::string_view pattern)
{
    RecordFormat format(Kind::Custom);
    const auto literal = [&](char character) {
        if (format.m_pieces.empty() || format.m_pieces.back().field != 0)
            format.m_pieces.emplace_back();
        format.m_pieces.back().text += character;
    };
    for (std::size_t at = 0; at < pattern.size(); ++at) {
        const char next = at + 1 < pattern.size() ? pattern[at + 1] : '\0';
        const auto hex = pattern[at] == '\\' && next == 'x' ? pattern.substr(at + 2, 2) : "";
        if (pattern[at] == '%' && !std::string_view("tpokKsSTh%").contains(next))
            return fail(Error::Kind::Usage, "-f: column {}: % must be followed by one of t p o k K s S T h %",
                        at + 1);
        if (pattern[at] == '%') {
            ++at;
            if (next == '%')
                literal(next);
            else
                format.m_pieces.push_back({next});
        } else if (pattern[at] != '\\' || next == '\0') {
            literal(pattern[at]);
        } else if (unsigned char byte = 0;
                   hex.size() == 2 && std::from_chars(hex.begin(), hex.end(), byte, 16).ptr == hex.end()) {
            literal(static_cast<char>(byte));
            at += 3;
        } else {
            literal(next == 'n' ? '\n' : next == 'r' ? '\r' : next == 't' ? '\t' : next);
            ++at;
        }
    }
    return format;
}

bool RecordFormat::needsHeaders() const
{
    return m_kind == Kind::Json || m_kind == Kind::Csv ||
           std::ranges::count(m_pieces, 'h', &Piece::field) > 0;
}

std::string RecordFormat::header() const
{
    return m_kind == Kind::Csv
               ? "topic,partition,offset,timestamp,key,value,headers,key_base64,value_base64,error\n"
               : "";
}

void RecordFormat::appendBytes(std::string& out, Bytes bytes) const
{
    if (bytes && m_terminal)
        out += printable(*bytes);
    else if (bytes)
        out += *bytes;
}

void RecordFormat::appendField(std::string& out, char field, const Match& match) const
{
    const auto& record = *match.raw;
    switch (field) {
    case 't': out += record.topic; break;
    case 'p': appendNumber(out, record.partition); break;
    case 'o': appendNumber(out, record.offset); break;
    case 'k': appendBytes(out, match.key); break;
    case 's': appendBytes(out, match.value); break;
    case 'K': appendNumber(out, match.key ? std::ssize(*match.key) : -1); break;
    case 'S': appendNumber(out, match.value ? std::ssize(*match.value) : -1); break;
    case 'T': appendNumber(out, record.timestamp ? millisOf(*record.timestamp) : -1); break;
    default:
        for (const auto& header : record.headers) {
            appendBytes(out += &header == record.headers.data() ? "" : ",", header.name);
            appendBytes(out += '=', header.value.value_or("NULL"));
        }
    }
}

void RecordFormat::append(std::string& out, const Match& match) const
{
    const auto start = out.size();
    switch (m_kind) {
    case Kind::Value:
        appendBytes(out, match.value);
        out += '\n';
        return;
    case Kind::Custom:
        for (const auto& [field, text] : m_pieces) {
            if (field == 0)
                out += text;
            else
                appendField(out, field, match);
        }
        return;
    case Kind::Json: appendJsonRecord(out, match); break;
    case Kind::Csv: appendCsvRecord(out, match); break;
    }
    if (m_terminal)
        out.replace(start, out.size() - start - 1,
                    printable(std::string_view(out).substr(start, out.size() - start - 1)));
}

} // namespace tidemark
