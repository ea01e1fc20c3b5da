#include "core/jobs/sink_spec.h"

#include "core/expr/expression.h"
#include "core/text/words.h"

namespace tidemark {

static Result<SinkSpec> parseRedisSink(std::string_view text)
{
    SinkSpec sink;
    const auto mark = text.find('?');
    std::vector<std::string_view> own, others;
    bool counts = false;
    for (const auto option : split(mark == std::string_view::npos ? "" : text.substr(mark + 1), '&')) {
        const auto name = option.substr(0, option.find('='));
        const auto value = percentDecoded(option.substr(std::min(option.size(), name.size() + 1)));
        (name == "stream" || name == "counter" || name == "by" ? own : others).push_back(option);
        if ((name == "stream" || name == "counter") && !std::exchange(sink.target, value).empty())
            return fail(Error::Kind::Usage, "give one of stream= and counter=");
        if (name == "stream" || name == "counter")
            sink.kind = name == "stream" ? SinkSpec::Kind::RedisStream : SinkSpec::Kind::RedisCounter;
        if (name == "by") {
            sink.by = value;
            counts = true;
        }
    }
    if (sink.target.empty() || (counts && sink.kind != SinkSpec::Kind::RedisCounter))
        return fail(Error::Kind::Usage, "Redis needs ?stream=KEY, or ?counter=HASH&by=EXPR");
    if (const auto by = Expressions::compile("", "by = " + sink.by); !by)
        return within("by", by.error());
    sink.server = TRY(StoreSpec::parse(fmt::format("{}?{}", text.substr(0, mark), fmt::join(others, "&"))));
    sink.text = fmt::format("{}{}{}", sink.server.text, sink.server.text.contains('?') ? '&' : '?',
                            fmt::join(own, "&"));
    return sink;
}

static Result<SinkSpec> parseSink(std::string_view text)
{
    using Kind = SinkSpec::Kind;
    const auto after = [&](std::string_view prefix) {
        return text.starts_with(prefix) ? text.substr(prefix.size()) : "";
    };
    if (text == "stdout")
        return SinkSpec();
    if (!trimmed(after("exec:")).empty())
        return SinkSpec{Kind::Command, "exec:…", std::string(after("exec:"))}; // a command may hold secrets
    if (isTopicName(after("kafka:")))
        return SinkSpec{Kind::Kafka, std::string(text), std::string(after("kafka:"))};
    if (const auto rest = after("file://"); rest.starts_with('/')) {
        const auto options = rest.substr(std::min(rest.size(), rest.find('?')));
        if (!options.empty() && options != "?format=csv" && options != "?format=json")
            return fail(Error::Kind::Usage, "a folder's only option is ?format=csv");
        return SinkSpec{Kind::Files, std::string(text),
                        percentDecoded(rest.substr(0, rest.size() - options.size())),
                        options == "?format=csv"};
    }
    if (StoreSpec::kindOf(text) == StoreKind::Redis)
        return parseRedisSink(text);
    if (StoreSpec::kindOf(text) == StoreKind::Sql) {
        const auto server = TRY(StoreSpec::parse(text));
        return SinkSpec{
            .kind = Kind::Sql, .text = server.text, .target = server.table.name, .server = server};
    }
    return fail(Error::Kind::Usage, "it must be stdout, exec:COMMAND, file:///folder, kafka:TOPIC, "
                                    "redis://…?stream=KEY or an SQL string with ?table=T");
}

Result<SinkSpec> SinkSpec::parse(std::string_view text)
{
    auto sink = parseSink(trimmed(text));
    if (!sink)
        return within("Bad sink", sink.error());
    return sink;
}

} // namespace tidemark
