#pragma once

#include "core/stores/store_spec.h"

namespace tidemark {

/// A parsed sink string; docs/jobs.md has the syntax.
struct SinkSpec {
    enum class Kind { Stdout, Command, Files, Kafka, RedisStream, RedisCounter, Sql };
    Kind kind = Kind::Stdout;
    std::string text = "stdout"; ///< Safe to show and save.
    std::string target;          ///< The command, folder, topic or key.
    bool csv = false;
    std::string by = "key"; ///< What a counter counts by.
    StoreSpec server;       ///< Redis or SQL.

    static Result<SinkSpec> parse(std::string_view text);
};

} // namespace tidemark
