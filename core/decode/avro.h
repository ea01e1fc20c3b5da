#pragma once

#include "core/model/error.h"

#include <deque>
#include <memory>
#include <vector>

namespace tidemark {

struct AvroType {
    enum class Kind {
        Null,
        Boolean,
        Int,
        Long,
        Float,
        Double,
        Bytes,
        String,
        Record,
        Enum,
        Array,
        Map,
        Union,
        Fixed
    };
    enum class Logical { None, Decimal, Date, Time, Timestamp, LocalTimestamp, Duration, Uuid };
    Kind kind = Kind::Null;
    Logical logical = Logical::None;
    int digits = 0;                        ///< A decimal's scale, or a time's digits after the second.
    std::int64_t size = 0;                 ///< Of a fixed.
    std::vector<const AvroType*> children; ///< Fields, branches, or the one type of the items.
    std::vector<std::string> names;        ///< Fields' names or symbols, as JSON strings.
};

/// Decodes Avro's binary encoding straight to JSON. avro-c is not used: it drops logical types, and
/// allocates whatever length a damaged record claims.
class AvroSchema {
public:
    /// The last text is the schema; those before it define types that it refers to.
    static Result<std::shared_ptr<const AvroSchema>> parse(const std::vector<std::string>& texts);

    /// Fails unless the bytes are exactly one datum.
    Result<> decode(std::string_view bytes, std::string& out) const;

private:
    std::deque<AvroType> m_types;
    const AvroType* m_root = nullptr;
};

} // namespace tidemark
