#include "core/records/query.h"

#include "core/decode/schema_registry.h"
#include "core/settings/connection.h"
#include "core/text/escape.h"

namespace tidemark {

std::string commandFor(const Query& query, const Profile& profile, const std::string& command)
{
    auto words = commandWords(command, profile);
    const auto add = [&](const char* option, const std::string& value, std::string_view unless = "") {
        if (value != unless)
            words.insert(words.end(), {option, value});
    };
    const auto& [span, search, limit, newestFirst, bytesPerSecond] = query;
    for (const auto& choice : span.topics)
        add("--topic", choice.text());
    add("--from", span.from.text);
    add("--until", span.until ? span.until->text : "");
    if (span.from.kind == Position::Kind::Stored ||
        (span.until && span.until->kind == Position::Kind::Stored)) {
        add("--store", span.store.text);
        add("--group", span.group);
    }
    add("--key", search.key.value_or(""));
    add("--grep", search.grep);
    add("--where", search.where);
    add("--select", search.select);
    add("--key-format", search.keyFormat, "auto");
    add("--value-format", search.valueFormat, "auto");
    add("--schema-registry", withoutPassword(search.registry));
    add("--limit", limit ? fmt::to_string(*limit) : "");
    add("--max-bandwidth", fmt::to_string(bytesPerSecond), "0");
    if (newestFirst)
        words.emplace_back("--newest-first");
    if (span.uncommitted)
        words.emplace_back("--uncommitted");
    return shellCommand(words);
}

} // namespace tidemark
