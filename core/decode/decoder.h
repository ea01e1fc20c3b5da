#pragma once

#include "core/model/error.h"
#include "core/model/wait.h"

#include <memory>

namespace tidemark {

class SchemaRegistry;

/// Turns a key's or a value's bytes into JSON or text. Threads can share it.
class Decoder {
public:
    enum class Form {
        Raw,  ///< The bytes stand as they are, and nothing was written.
        Text, ///< `out` holds text.
        Json, ///< `out` holds JSON.
    };

    /// `format` is one of docs/records.md's: "auto", "json", "int64", "avro:order.avsc".
    /// Null when the bytes need no work.
    static Result<std::shared_ptr<const Decoder>> create(std::string_view format,
                                                         const std::shared_ptr<SchemaRegistry>& registry);
    virtual ~Decoder() = default;

    /// `out` is empty on entry, and means nothing after a failure.
    virtual Result<Form> decode(std::string_view bytes, std::string& out) const = 0;
};

/// Decoded JSON longer than this is a failure: a few bytes can claim a billion empty items.
constexpr std::size_t largestDecoded = 256 << 20;
constexpr int deepestDecoded = 500;

void appendJsonNumber(std::string& out, double number);
void appendJsonNumber(std::string& out, float number);

} // namespace tidemark
