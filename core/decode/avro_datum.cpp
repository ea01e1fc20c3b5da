#include "core/decode/avro.h"
#include "core/decode/decoder.h"
#include "core/text/escape.h"
#include "core/text/times.h"
#include "core/text/words.h"

#include <QUuid>
#include <QtEndian>

#include <ranges>

namespace tidemark {
namespace {

/// A big-endian two's complement number of any size, with `scale` digits after the point.
std::string decimalText(std::string_view bytes, int scale)
{
    std::vector<unsigned char> magnitude(bytes.begin(), bytes.end());
    const bool negative = !magnitude.empty() && magnitude.front() >= 0x80;
    for (unsigned carry = 1;
         auto& byte : magnitude | std::views::reverse | std::views::take(negative ? magnitude.size() : 0)) {
        carry += static_cast<unsigned char>(~byte);
        byte = carry & 0xff;
        carry >>= 8;
    }
    std::string digits;
    while (std::ssize(digits) <= scale || std::ranges::any_of(magnitude, std::identity())) {
        unsigned rest = 0;
        for (auto& byte : magnitude) {
            rest = rest * 256 + byte;
            byte = rest / 10;
            rest %= 10;
        }
        digits.insert(digits.begin(), static_cast<char>('0' + rest));
    }
    if (scale > 0)
        digits.insert(digits.end() - scale, '.');
    return (negative ? "-" : "") + digits;
}

class AvroReader {
public:
    using Kind = AvroType::Kind;
    using Logical = AvroType::Logical;

    AvroReader(std::string_view bytes, std::string& out) : m_rest(bytes), m_out(out) {}

    std::size_t left() const { return m_rest.size(); }

    Result<> datum(const AvroType& type, int depth)
    {
        if (depth > deepestDecoded || m_out.size() > largestDecoded)
            return bad(depth > deepestDecoded ? "it nests too deep" : "it decodes to too much");
        switch (type.kind) {
        case Kind::Null: m_out += "null"; break;
        case Kind::Boolean: {
            const auto byte = TRY(take(1))[0];
            if (byte != 0 && byte != 1)
                return bad("a boolean is neither 0 nor 1");
            m_out += byte != 0 ? "true" : "false";
            break;
        }
        case Kind::Int:
        case Kind::Long: whole(type, TRY(varint())); break;
        case Kind::Float: appendJsonNumber(m_out, qFromLittleEndian<float>(TRY(take(4)).data())); break;
        case Kind::Double: appendJsonNumber(m_out, qFromLittleEndian<double>(TRY(take(8)).data())); break;
        case Kind::String: return text();
        case Kind::Bytes: return binary(type, TRY(take(TRY(varint()))));
        case Kind::Fixed: return binary(type, TRY(take(type.size)));
        case Kind::Enum: m_out += type.names[TRY(choice(type.names.size()))]; break;
        case Kind::Union: return datum(*type.children[TRY(choice(type.children.size()))], depth + 1);
        case Kind::Record: return record(type, depth);
        case Kind::Array:
        case Kind::Map: return blocks(type, depth);
        }
        return {};
    }

private:
    static std::unexpected<Error> bad(std::string_view why)
    {
        return fail(Error::Kind::Failed, "not this schema's Avro: {}", why);
    }

    Result<std::string_view> take(std::int64_t size)
    {
        if (size < 0 || size > std::ssize(m_rest))
            return bad("it ends too soon");
        return std::exchange(m_rest, m_rest.substr(size)).substr(0, size);
    }

    Result<std::int64_t> varint()
    {
        std::uint64_t zigzag = 0;
        for (int shift = 0; shift < 64; shift += 7) {
            const auto byte = static_cast<unsigned char>(TRY(take(1))[0]);
            zigzag |= static_cast<std::uint64_t>(byte & 0x7f) << shift;
            if (byte < 0x80)
                return static_cast<std::int64_t>((zigzag >> 1) ^ (0 - (zigzag & 1)));
        }
        return bad("a number is too long");
    }

    Result<std::size_t> choice(std::size_t count)
    {
        const auto index = static_cast<std::size_t>(TRY(varint()));
        if (index >= count)
            return bad("an enum or a union has no such choice");
        return index;
    }

    Result<> text()
    {
        const auto bytes = TRY(take(TRY(varint())));
        if (!isUtf8(bytes))
            return bad("a string is not UTF-8");
        appendJsonString(m_out, bytes);
        return {};
    }

    void whole(const AvroType& type, std::int64_t number)
    {
        std::int64_t perSecond = 1;
        for (int digit = 0; type.logical != Logical::None && digit < type.digits; ++digit)
            perSecond *= 10;
        const auto fraction = (number % perSecond + perSecond) % perSecond;
        const auto seconds = type.logical == Logical::Date
                                 ? static_cast<std::int32_t>(number) * 86400LL
                                 : number / perSecond - (number % perSecond < 0 ? 1 : 0);
        const auto time =
            type.logical == Logical::None ? std::nullopt : preciseTime(seconds, fraction, type.digits);
        if (!time || (type.logical == Logical::Time && (seconds < 0 || seconds >= 86400)))
            m_out += fmt::to_string(number);
        else if (type.logical == Logical::Date || type.logical == Logical::Time)
            appendJsonString(m_out, type.logical == Logical::Date ? time->substr(0, 10) : time->substr(11));
        else
            appendJsonString(m_out, *time + (type.logical == Logical::Timestamp ? "Z" : ""));
    }

    Result<> binary(const AvroType& type, std::string_view bytes)
    {
        constexpr std::size_t longestDecimal = 512;
        const auto part = [&](int index) { return qFromLittleEndian<quint32>(bytes.data() + 4 * index); };
        if (type.logical == Logical::Decimal && bytes.size() > longestDecimal)
            return bad("a decimal is too long");
        if (type.logical == Logical::Decimal)
            m_out += decimalText(bytes, type.digits);
        else if (type.logical == Logical::Duration)
            m_out += fmt::format(R"({{"months":{},"days":{},"millis":{}}})", part(0), part(1), part(2));
        else if (type.logical == Logical::Uuid)
            appendJsonString(m_out, QUuid::fromRfc4122(bytes).toString(QUuid::WithoutBraces).toStdString());
        else
            appendJsonBase64(m_out, bytes);
        return {};
    }

    Result<> record(const AvroType& type, int depth)
    {
        m_out += '{';
        for (std::size_t field = 0; field < type.children.size(); ++field) {
            m_out.append(field > 0 ? "," : "").append(type.names[field]).push_back(':');
            TRY(datum(*type.children[field], depth + 1));
        }
        m_out += '}';
        return {};
    }

    Result<> blocks(const AvroType& type, int depth)
    {
        // Only nulls and empty records take no bytes, and nobody lists a million of those.
        constexpr std::int64_t mostFreeItems = 1'000'000;
        const bool map = type.kind == Kind::Map;
        m_out += map ? '{' : '[';
        const auto start = m_out.size();
        while (const auto header = TRY(varint())) {
            if (header > std::ssize(m_rest) + mostFreeItems || header < -std::ssize(m_rest) - mostFreeItems)
                return bad("a list is longer than the record");
            if (header < 0)
                TRY(varint()); // the block's size, for readers that skip it
            for (auto count = std::abs(header); count > 0; --count) {
                m_out += m_out.size() > start ? "," : "";
                if (map) {
                    TRY(text());
                    m_out += ':';
                }
                TRY(datum(*type.children[0], depth + 1));
            }
        }
        m_out += map ? '}' : ']';
        return {};
    }

    std::string_view m_rest;
    std::string& m_out;
};

} // namespace

Result<> AvroSchema::decode(std::string_view bytes, std::string& out) const
{
    AvroReader reader(bytes, out);
    TRY(reader.datum(*m_root, 0));
    if (reader.left() > 0)
        return fail(Error::Kind::Failed, "not this schema's Avro: {} left over",
                    counted(reader.left(), "byte"));
    return {};
}

} // namespace tidemark
