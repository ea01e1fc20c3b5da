#pragma once

#include "core/model/error.h"
#include "core/model/wait.h"

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <shared_mutex>

namespace tidemark {

/// A registry serializer's framing: a zero byte, a schema's ID, and the payload.
struct Frame {
    std::uint32_t schemaId = 0;
    std::string_view payload;
};
std::optional<Frame> unframe(std::string_view bytes);

class JumpHost;

struct RegistryAccess {
    std::string url; ///< It may hold user:password@, which no message repeats.
    std::string caFile;
    std::shared_ptr<JumpHost> jump;
    Millis timeout = 10s;
};

/// A Confluent-style Schema Registry, only ever read. Schemas are fetched once. Thread-safe.
class SchemaRegistry {
public:
    static Result<std::shared_ptr<SchemaRegistry>> open(RegistryAccess access);

    /// Connects and logs in.
    Result<> test() const;
    /// Error::Kind::Unreachable or Denied means that the registry failed, and not the record.
    Result<> decode(const Frame& frame, std::string& out);

private:
    using Decode = std::function<Result<>(std::string_view, std::string&)>;
    Result<Decode> fetch(std::uint32_t id) const;

    RegistryAccess m_access;
    std::shared_mutex m_mutex;
    std::map<std::uint32_t, Result<Decode>> m_schemas;
    std::optional<Error> m_outage;
    Clock::time_point m_retryAt;
};

/// The URL less its password: safe to show and save.
std::string withoutPassword(const std::string& url);

} // namespace tidemark
