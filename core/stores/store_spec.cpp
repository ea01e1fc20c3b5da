#include "core/stores/store_spec.h"

#include "core/text/words.h"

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

Result<> parseRedis(StoreSpec& spec, const StoreText& parts, StoreOptions& options)
{
    spec.servers = TRY(withPorts(parts.servers, 6379));
    if (spec.servers.contains(','))
        return fail(Error::Kind::Usage, "Redis takes one server");
    const auto database = parts.path.size() > 1 ? parseNumber<int>(parts.path.substr(1)) : 0;
    if (database.value_or(-1) < 0)
        return fail(Error::Kind::Usage,
                    "what follows the server must be a database's number, as in /0; the key goes in ?key=");
    spec.database = *database;
    spec.caFile = options.take("ca");
    if (!spec.caFile.empty() && !spec.tls)
        return fail(Error::Kind::Usage, "ca is for TLS, which needs rediss://");
    spec.layout.key =
        TRY(templateCalled("key", options.takeEncoded("key").value_or("{group}_{topic}_{partition}")));
    spec.layout.field = TRY(templateCalled("field", options.takeEncoded("field").value_or("")));
    if (spec.layout.key.empty())
        return fail(Error::Kind::Usage, "the key is empty");
    return {};
}

Result<> parseZooKeeper(StoreSpec& spec, const StoreText& parts, StoreOptions& options)
{
    spec.servers = TRY(withPorts(parts.servers, 2181));
    const auto tidy = [](std::string_view path) {
        return std::string(path.substr(0, path.find_last_not_of('/') + 1));
    };
    auto path = tidy(parts.path);
    const auto given = TRY(templateCalled("path", path));
    // A path that cannot name an offset is a chroot, as in Kafka's own zookeeper.connect.
    if (!given.has(Slot::Group) && !given.has(Slot::Topic) && !given.has(Slot::Partition) &&
        !spec.layout.partition)
        path += "/consumers/{group}/offsets/{topic}/{partition}";
    const auto chroot = tidy(options.takeEncoded("chroot").value_or(""));
    path = (chroot.empty() || chroot.starts_with('/') ? "" : "/") + chroot + path;
    if (path.empty() || path.contains("//"))
        return fail(Error::Kind::Usage, "the path has an empty step");
    spec.layout.key = TRY(templateCalled("path", path));
    return {};
}

Result<StoreSpec> parseSpec(std::string_view text)
{
    StoreSpec spec;
    if (text == "kafka")
        return spec;
    const auto parts = dissect(text);
    const bool redis = parts.scheme == "redis" || parts.scheme == "rediss";
    if (!redis && parts.scheme != "zk")
        return fail(Error::Kind::Usage, "it must be kafka, or start with redis://, rediss:// or zk://");
    spec.kind = redis ? StoreKind::Redis : StoreKind::ZooKeeper;
    spec.tls = parts.scheme == "rediss";

    StoreOptions options;
    TRY(options.parse(parts.query));
    TRY(parseConstants(spec.layout, options));
    TRY(redis ? parseRedis(spec, parts, options) : parseZooKeeper(spec, parts, options));

    // As in redis-cli, a login with no colon is a password. It is never treated as safe to show.
    const auto colon = parts.login.find(':');
    const auto user = colon == std::string_view::npos ? "" : parts.login.substr(0, colon);
    spec.user = percentDecoded(user);
    spec.password = percentDecoded(options.takeEncoded("password").value_or(parts.login.substr(colon + 1)));
    spec.passwordEnv = options.take("password_env");
    auto login = user.empty() ? "" : std::string(user) + ":@";
    if (colon == std::string_view::npos && !parts.login.empty() && !spec.passwordEnv.empty()) {
        spec.user = std::exchange(spec.password, "");
        login = std::string(parts.login) + "@";
    }
    TRY(options.refuseOthers());

    if (!spec.layout.has(Slot::Topic) && spec.layout.topic.empty())
        return fail(Error::Kind::Usage, "the layout names no topic; add {{topic}} or topic=NAME");
    if (!spec.layout.has(Slot::Partition) && !spec.layout.partition)
        return fail(Error::Kind::Usage, "the layout names no partition; add {{partition}} or partition=N");
    spec.text = fmt::format("{}://{}{}{}{}", parts.scheme, login, parts.servers, parts.path, options.shown());
    return spec;
}

} // namespace

Result<StoreSpec> StoreSpec::parse(std::string_view text)
{
    auto spec = parseSpec(trimmed(text));
    if (!spec)
        return within("Bad store string", spec.error());
    return spec;
}

Result<std::string> StoreSpec::secret() const
{
    if (!password.empty() || passwordEnv.empty())
        return password;
    if (!qEnvironmentVariableIsSet(passwordEnv.c_str()))
        return fail(Error::Kind::Denied, "the password's variable {} is not set", passwordEnv);
    return qgetenv(passwordEnv.c_str()).toStdString();
}

bool StoreSpec::hasGroups() const
{
    return kind == StoreKind::Kafka || layout.has(Slot::Group) || !layout.group.empty();
}

Result<std::string> StoreSpec::groupFor(const std::string& given) const
{
    if (!hasGroups())
        return "";
    if (given.empty() && layout.group.empty())
        return fail(Error::Kind::Usage, "Name the group with --group");
    return given.empty() ? layout.group : given;
}

std::string StoreSpec::place() const
{
    return servers.empty() ? std::string(nameOf(kind)) : fmt::format("{} at {}", nameOf(kind), servers);
}

std::string StoreSpec::identity() const
{
    return fmt::format("{}/{} {} {} {} {} {} {}", place(), database, layout.key.render(),
                       layout.field.render(), layout.group, layout.topic, layout.partition.value_or(-1),
                       layout.storesLast);
}

std::string_view nameOf(StoreKind kind)
{
    switch (kind) {
    case StoreKind::Kafka: return "Kafka";
    case StoreKind::Redis: return "Redis";
    case StoreKind::ZooKeeper: return "ZooKeeper";
    }
    return {};
}

} // namespace tidemark
