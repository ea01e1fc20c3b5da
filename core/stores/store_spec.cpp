#include "core/stores/store_spec.h"

#include "core/text/words.h"

namespace tidemark {

using Slot = NameTemplate::Slot;

Result<StoreSpec> StoreSpec::withLayout(std::string_view encodedPath, std::vector<std::string> options) const
{
    options.insert(options.end(), accessOptions.begin(), accessOptions.end());
    auto spec = TRY(parse(
        fmt::format("{}{}{}{}", origin, encodedPath, options.empty() ? "" : "?", fmt::join(options, "&"))));
    spec.password = password;
    spec.jump = jump;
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
    return kind == StoreKind::Kafka || layout.has(Slot::Group) || !layout.group.empty() ||
           !table.groupColumn.empty();
}

Result<std::string> StoreSpec::groupFor(const std::string& given) const
{
    if (!hasGroups())
        return "";
    if (given.empty() && layout.group.empty())
        return fail(Error::Kind::Usage, "Name the group with --group");
    return given.empty() ? layout.group : given;
}

Result<> StoreSpec::admit(const OffsetKey& key) const
{
    const auto refuse = [&](const std::string& why) { return fail(Error::Kind::Usage, "{} {}", text, why); };
    if (!layout.group.empty() && key.group != layout.group)
        return refuse(fmt::format("holds only the group {}", printable(layout.group)));
    if (!layout.topic.empty() && key.topic != layout.topic)
        return refuse(fmt::format("holds only the topic {}", layout.topic));
    if (layout.partition && key.partition != layout.partition)
        return refuse(fmt::format("holds only partition {}", *layout.partition));
    if (hasGroups() == key.group.empty())
        return refuse(key.group.empty() ? "needs a group" : "has no groups");
    return {};
}

Result<> StoreSpec::requireWritable() const
{
    if (kind == StoreKind::Checkpoint)
        return fail(Error::Kind::Refused,
                    "A Spark checkpoint is read-only. To move the query, start it on a new "
                    "checkpoint folder with startingOffsets");
    return {};
}

std::string_view StoreSpec::product() const
{
    constexpr std::array dialects{"SQLite", "PostgreSQL", "MySQL"};
    return kind == StoreKind::Sql ? dialects.at(static_cast<std::size_t>(table.dialect)) : nameOf(kind);
}

std::string StoreSpec::pattern(const Names& names) const
{
    if (kind == StoreKind::Sql || kind == StoreKind::Checkpoint)
        return kind == StoreKind::Sql ? table.name : path;
    return layout.key.render(names) + (layout.field.empty() ? "" : " " + layout.field.render(names));
}

std::string StoreSpec::address() const
{
    if (kind == StoreKind::Sql || kind == StoreKind::Checkpoint)
        return servers + printable(path);
    return database == 0 ? servers : fmt::format("{}/{}", servers, database);
}

std::string StoreSpec::place() const
{
    if (kind == StoreKind::Kafka)
        return "Kafka";
    return fmt::format("{}{} at {}", product(), sentinel.empty() ? "" : " " + printable(sentinel), address());
}

std::string StoreSpec::identity() const
{
    // History is filed under this text, so it must stay the same for a store that has been used.
    auto identity = fmt::format("{}{} {} {} {} {} {} {}", place(), database == 0 ? "/0" : "",
                                layout.key.render(), layout.field.render(), layout.group, layout.topic,
                                layout.partition.value_or(-1), layout.storesLast);
    if (layout.value)
        identity += " " + layout.value->text();
    if (kind == StoreKind::Sql)
        identity += fmt::format(" {} {} {} {} {}", table.name, table.groupColumn, table.topicColumn,
                                table.partitionColumn, table.offsetColumn);
    return source ? fmt::format("{} {}", identity, *source) : identity;
}

std::string_view nameOf(StoreKind kind)
{
    switch (kind) {
    case StoreKind::Kafka: return "Kafka";
    case StoreKind::Redis: return "Redis";
    case StoreKind::ZooKeeper: return "ZooKeeper";
    case StoreKind::Sql: return "SQL";
    case StoreKind::Checkpoint: return "Checkpoint";
    }
    return {};
}

} // namespace tidemark
