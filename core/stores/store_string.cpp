// Parses store strings.

#include "core/stores/store_spec.h"

#include "core/text/words.h"

#include <QDir>
#include <QRegularExpression>

namespace tidemark {
namespace {

using Slot = NameTemplate::Slot;

struct StoreText {
    std::string_view scheme, login, servers, path, query;
};

StoreText dissect(std::string_view text)
{
    const auto takeUpTo = [&](std::size_t end) {
        const auto piece = text.substr(0, end);
        text.remove_prefix(piece.size());
        return piece;
    };
    StoreText parts;
    parts.scheme = takeUpTo(text.find("://"));
    takeUpTo(3);
    parts.servers = takeUpTo(text.find_first_of("/?"));
    if (const auto at = parts.servers.rfind('@'); at != std::string_view::npos) {
        parts.login = parts.servers.substr(0, at);
        parts.servers.remove_prefix(at + 1);
    }
    parts.path = takeUpTo(text.find('?'));
    takeUpTo(1);
    parts.query = text;
    return parts;
}

Result<std::string> withPorts(std::string_view servers, int defaultPort)
{
    static const QRegularExpression address(R"(^([\w.-]+|\[[0-9A-Fa-f:.]+\])(?::(\d{1,5}))?$)");
    std::vector<std::string> complete;
    for (const auto server : split(servers, ',')) {
        const auto match = address.match(qt(server));
        const int port = match.hasCaptured(2) ? match.captured(2).toInt() : defaultPort;
        if (!match.hasMatch() || port < 1 || port > 65535)
            return fail(Error::Kind::Usage,
                        "the server must be host or host:port (in a password, write / as %2F and ? as %3F)");
        complete.push_back(fmt::format("{}:{}", match.captured(1).toStdString(), port));
    }
    if (complete.empty())
        return fail(Error::Kind::Usage, "the server's address is missing");
    return fmt::to_string(fmt::join(complete, ","));
}

/// Hands out a store string's options, so that those left over can be refused.
class StoreOptions {
public:
    Result<> parse(std::string_view query)
    {
        for (const auto option : split(query, '&')) {
            if (option.empty())
                continue;
            const auto equals = option.find('=');
            const auto name = option.substr(0, equals);
            if (equals == std::string_view::npos || !isTopicName(name))
                return fail(Error::Kind::Usage,
                            "each option must be name=value (in a value, write & as %26)");
            if (!m_values.emplace(name, option.substr(equals + 1)).second)
                return fail(Error::Kind::Usage, "the option {} is given twice", name);
            if (name != "password")
                m_shown.push_back(option);
        }
        return {};
    }
    std::optional<std::string_view> takeEncoded(std::string_view name)
    {
        m_known.push_back(name);
        const auto node = m_values.extract(name);
        return node ? std::optional(node.mapped()) : std::nullopt;
    }
    std::string take(std::string_view name) { return percentDecoded(takeEncoded(name).value_or("")); }
    /// An option about connecting, which other layouts on the server need too.
    std::string takeAccess(std::string_view name, StoreSpec& spec)
    {
        const auto value = takeEncoded(name).value_or("");
        if (!value.empty())
            spec.accessOptions.push_back(fmt::format("{}={}", name, value));
        return percentDecoded(value);
    }
    Result<> refuseOthers() const
    {
        if (m_values.empty())
            return {};
        return fail(Error::Kind::Usage, "there is no option {}; this store takes {}", m_values.begin()->first,
                    fmt::join(m_known, ", "));
    }
    std::string shown() const { return m_shown.empty() ? "" : fmt::format("?{}", fmt::join(m_shown, "&")); }

private:
    std::map<std::string_view, std::string_view> m_values;
    std::vector<std::string_view> m_shown, m_known;
};

Result<NameTemplate> templateCalled(std::string_view role, std::string_view encoded)
{
    auto parsed = NameTemplate::parse(encoded);
    if (!parsed)
        return within(fmt::format("in the {}", role), parsed.error());
    return parsed;
}

Result<> parseConstants(Layout& layout, StoreOptions& options)
{
    layout.group = options.take("group");
    layout.topic = options.take("topic");
    if (!layout.topic.empty() && !isTopicName(layout.topic))
        return fail(Error::Kind::Usage, "{} is not a topic's name", inQuotes(layout.topic));
    if (const auto partition = options.takeEncoded("partition")) {
        layout.partition = parseNumber<PartitionId>(*partition);
        if (layout.partition.value_or(-1) < 0)
            return fail(Error::Kind::Usage, "partition must be a number from 0, not {}",
                        inQuotes(*partition));
    }
    const auto meaning = options.takeEncoded("meaning").value_or("next");
    if (meaning != "next" && meaning != "last")
        return fail(Error::Kind::Usage, "meaning must be next or last, not {}", inQuotes(meaning));
    layout.storesLast = meaning == "last";
    return {};
}

Result<> parseValue(Layout& layout, StoreOptions& options)
{
    if (const auto text = options.take("value"); !text.empty() && text != "{offset}") {
        const auto value = ValueTemplate::parse(text);
        if (!value)
            return within("in the value", value.error());
        layout.value = *value;
    }
    const auto encoding = options.take("encoding");
    for (const auto wrapper : {Wrapper::None, Wrapper::JavaString, Wrapper::JavaLong})
        layout.wrapper = encoding == nameOf(wrapper) ? wrapper : layout.wrapper;
    if (!encoding.empty() && !layout.wrapper)
        return fail(Error::Kind::Usage, "encoding must be text, java-string or java-long, not {}",
                    inQuotes(encoding));
    if (layout.value && layout.wrapper == Wrapper::JavaLong)
        return fail(Error::Kind::Usage, "a Java Long holds only a number, so it takes no value=");
    return {};
}

Result<> parseRedis(StoreSpec& spec, const StoreText& parts, StoreOptions& options)
{
    spec.sentinel = options.takeAccess("sentinel", spec);
    spec.sentinelPasswordEnv = options.takeAccess("sentinel_password_env", spec);
    spec.servers = TRY(withPorts(parts.servers, spec.sentinel.empty() ? 6379 : 26379));
    const auto database = parts.path.size() > 1 ? parseNumber<int>(parts.path.substr(1)) : 0;
    if (database.value_or(-1) < 0)
        return fail(Error::Kind::Usage,
                    "what follows the server must be a database's number, as in /0; the key goes in ?key=");
    spec.database = *database;
    spec.path = parts.path.size() > 1 ? parts.path : "";
    spec.caFile = options.takeAccess("ca", spec);
    if (!spec.caFile.empty() && !spec.tls)
        return fail(Error::Kind::Usage, "ca is for TLS, which needs rediss://");
    spec.layout.key =
        TRY(templateCalled("key", options.takeEncoded("key").value_or("{group}_{topic}_{partition}")));
    spec.layout.field = TRY(templateCalled("field", options.takeEncoded("field").value_or("")));
    if (spec.layout.key.empty())
        return fail(Error::Kind::Usage, "the key is empty");
    return parseValue(spec.layout, options);
}

Result<> parseZooKeeper(StoreSpec& spec, const StoreText& parts, StoreOptions& options)
{
    spec.servers = TRY(withPorts(parts.servers, 2181));
    const auto tidy = [](std::string_view path) {
        return std::string(path.substr(0, path.find_last_not_of('/') + 1));
    };
    TRY(parseValue(spec.layout, options));
    auto path = tidy(parts.path);
    const auto given = TRY(templateCalled("path", path));
    // A path that cannot name an offset is a chroot, as in Kafka's own zookeeper.connect.
    const bool isChroot = !given.hasNames() && !spec.layout.partition && !spec.layout.value;
    const auto chroot = tidy(options.takeEncoded("chroot").value_or(""));
    path = (chroot.empty() || chroot.starts_with('/') ? "" : "/") + chroot + path;
    spec.path = percentDecoded(path);
    path += isChroot ? "/consumers/{group}/offsets/{topic}/{partition}" : "";
    if (path.empty() || path.contains("//"))
        return fail(Error::Kind::Usage, "the path has an empty step");
    spec.layout.key = TRY(templateCalled("path", path));
    return {};
}

Result<> parseLocalPath(StoreSpec& spec, const StoreText& parts)
{
    if (!parts.servers.empty() || parts.path.size() < 2)
        return fail(Error::Kind::Usage, "the path must be absolute, as in {}:///data/name", parts.scheme);
    spec.path = QDir::cleanPath(qt(percentDecoded(parts.path))).toStdString();
    return {};
}

Result<> parseSql(StoreSpec& spec, const StoreText& parts, StoreOptions& options)
{
    auto& table = spec.table;
    table.dialect = parts.scheme == "sqlite"               ? SqlDialect::Sqlite
                    : parts.scheme.starts_with("postgres") ? SqlDialect::PostgreSql
                                                           : SqlDialect::MySql;
    if (table.dialect == SqlDialect::Sqlite) {
        TRY(parseLocalPath(spec, parts));
    } else {
        spec.servers = TRY(withPorts(parts.servers, table.dialect == SqlDialect::MySql ? 3306 : 5432));
        spec.path = percentDecoded(parts.path);
        if (spec.servers.contains(',') || spec.path.size() < 2)
            return fail(Error::Kind::Usage, "give one server and a database, as in {}://host/database",
                        parts.scheme);
    }
    if (table.dialect == SqlDialect::PostgreSql) {
        spec.caFile = options.takeAccess("ca", spec);
        table.sslMode = options.takeAccess("sslmode", spec);
    }
    static const QRegularExpression identifier(R"(^[\w$ -]*(\.[\w$ -]+)?$)",
                                               QRegularExpression::UseUnicodePropertiesOption);
    for (const auto& [option, name] : {std::pair("table", &table.name),
                                       {"group_column", &table.groupColumn},
                                       {"topic_column", &table.topicColumn},
                                       {"partition_column", &table.partitionColumn},
                                       {"offset_column", &table.offsetColumn}}) {
        if (*name = options.take(option); !identifier.match(qt(*name)).hasMatch())
            return fail(Error::Kind::Usage, "{} takes a name with no quotes or punctuation, not {}", option,
                        inQuotes(*name));
    }
    return {};
}

Result<> parseCheckpoint(StoreSpec& spec, const StoreText& parts, StoreOptions& options)
{
    if (const auto source = options.takeEncoded("source")) {
        if (spec.source = parseNumber<int>(*source); spec.source.value_or(-1) < 0)
            return fail(Error::Kind::Usage, "source must be a number from 0, not {}", inQuotes(*source));
    }
    if (spec.layout.storesLast)
        return fail(Error::Kind::Usage, "Spark always stores the next offset; drop meaning=last");
    return parseLocalPath(spec, parts);
}

Result<> requireLayout(const StoreSpec& spec)
{
    if (spec.kind == StoreKind::Sql && spec.table.name.empty())
        return fail(Error::Kind::Usage, "name the table with ?table=NAME");
    if (spec.layout.key.empty())
        return {};
    if (!spec.layout.has(Slot::Topic) && spec.layout.topic.empty())
        return fail(Error::Kind::Usage, "the layout names no topic; add {{topic}} or topic=NAME");
    if (!spec.layout.has(Slot::Partition) && !spec.layout.partition)
        return fail(Error::Kind::Usage, "the layout names no partition; add {{partition}} or partition=N");
    return {};
}

using SchemeParser = Result<> (*)(StoreSpec&, const StoreText&, StoreOptions&);

const auto& knownSchemes()
{
    static const std::map<std::string_view, std::pair<StoreKind, SchemeParser>> schemes{
        {"redis", {StoreKind::Redis, parseRedis}},
        {"rediss", {StoreKind::Redis, parseRedis}},
        {"zk", {StoreKind::ZooKeeper, parseZooKeeper}},
        {"sqlite", {StoreKind::Sql, parseSql}},
        {"postgresql", {StoreKind::Sql, parseSql}},
        {"postgres", {StoreKind::Sql, parseSql}},
        {"mysql", {StoreKind::Sql, parseSql}},
        {"mariadb", {StoreKind::Sql, parseSql}},
        {"checkpoint", {StoreKind::Checkpoint, parseCheckpoint}}};
    return schemes;
}

Result<StoreSpec> parseSpec(std::string_view text, bool withLayout = true)
{
    StoreSpec spec;
    if (text == "kafka")
        return spec;
    const auto parts = dissect(text);
    const auto scheme = knownSchemes().find(parts.scheme);
    if (scheme == knownSchemes().end())
        return fail(Error::Kind::Usage,
                    "it must be kafka, or start with redis://, rediss://, zk://, sqlite://, "
                    "postgresql://, mysql:// or checkpoint://");
    spec.kind = scheme->second.first;
    spec.tls = parts.scheme == "rediss";

    StoreOptions options;
    TRY(options.parse(parts.query));
    TRY(parseConstants(spec.layout, options));
    TRY(scheme->second.second(spec, parts, options));

    // As in redis-cli, a login with no colon is a password. It is never treated as safe to show.
    const auto colon = parts.login.find(':');
    const auto user = colon == std::string_view::npos ? "" : parts.login.substr(0, colon);
    spec.user = percentDecoded(user);
    const auto typed = options.takeEncoded("password");
    spec.password = percentDecoded(typed.value_or(parts.login.substr(colon + 1)));
    spec.passwordEnv = options.takeAccess("password_env", spec);
    auto login = user.empty() ? "" : std::string(user) + ":@";
    if (colon == std::string_view::npos && !parts.login.empty() &&
        (!spec.passwordEnv.empty() || spec.kind == StoreKind::Sql)) {
        spec.user = percentDecoded(parts.login);
        spec.password = percentDecoded(typed.value_or(""));
        login = std::string(parts.login) + "@";
    }
    TRY(options.refuseOthers());

    if (withLayout)
        TRY(requireLayout(spec));
    spec.origin = fmt::format("{}://{}{}", parts.scheme, login, parts.servers);
    spec.text = fmt::format("{}{}{}", spec.origin, parts.path, options.shown());
    return spec;
}

} // namespace

std::optional<StoreKind> StoreSpec::kindOf(std::string_view text)
{
    const auto scheme = knownSchemes().find(dissect(text).scheme);
    return scheme == knownSchemes().end() ? std::nullopt : std::optional(scheme->second.first);
}

Result<StoreSpec> StoreSpec::parse(std::string_view text)
{
    auto spec = parseSpec(trimmed(text));
    if (!spec)
        return within("Bad store string", spec.error());
    return spec;
}

Result<StoreSpec> StoreSpec::parseAddress(std::string_view text)
{
    auto spec = parseSpec(trimmed(text), false);
    if (!spec)
        return within("Bad address", spec.error());
    return spec;
}

} // namespace tidemark
