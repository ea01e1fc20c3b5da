#include "core/lag/offsets_report.h"

#include "core/lag/lag.h"
#include "core/text/words.h"

#include <ranges>

namespace tidemark {

std::vector<RowPath> allRows(std::span<const SharedSnapshot> snapshots)
{
    std::size_t count = 0;
    for (const auto& snapshot : snapshots) {
        for (const auto& topic :
             snapshot->reading.groups | std::views::transform(&GroupRows::topics) | std::views::join)
            count += topic.partitions.size();
    }
    std::vector<RowPath> rows;
    rows.reserve(count);
    for (const auto& snapshot : snapshots) {
        for (const auto& group : snapshot->reading.groups) {
            for (const auto& topic : group.topics) {
                for (const auto& row : topic.partitions)
                    rows.push_back({snapshot.get(), &group, &topic, &row});
            }
        }
    }
    return rows;
}

ByName<std::string> numberedStoreNames(std::span<const StoreSpec> stores)
{
    ByName<std::string> names;
    for (ByName<int> numbers; const auto& store : stores) {
        const std::string product(store.product());
        names[store.text] = std::ranges::count(stores, product, &StoreSpec::product) == 1
                                ? product
                                : fmt::format("{} {}", product, ++numbers[product]);
    }
    return names;
}

ByName<std::string> shortStoreNames(std::span<const StoreSpec> stores)
{
    auto names = numberedStoreNames(stores);
    for (const auto& store : stores) {
        if (auto& name = names[store.text]; name != store.product() && !name.contains(':'))
            name += ": " + printable(std::ranges::count(stores, store.address(), &StoreSpec::address) == 1
                                         ? store.address()
                                         : store.pattern(store.layout.constants()));
    }
    return names;
}

Result<> writeOffsetsTable(std::span<const RowPath> rows, const ByName<std::string>& names,
                           const Output& output)
{
    RowWriter writer(RowFormat::Table,
                     {"store", "group", "topic", "partition", "offset", "start", "end", "lag", "state",
                      "lost", "owner", "error"},
                     output);
    for (const auto& path : rows) {
        const auto& row = *path.row;
        writer.add({names.at(path.snapshot->store.text), path.group->name, path.topic->name, row.partition,
                    row.stored.offset, row.start, row.end, lagOf(row), nameOf(row.state), lostOf(row),
                    path.owner() ? Field(path.owner()->clientId) : Field(), row.error()});
    }
    return writer.finish();
}

Result<> writeOffsets(std::span<const RowPath> rows, RowFormat format, const Output& output)
{
    RowWriter writer(format,
                     {"store", "group", "topic", "partition", "offset", "start", "end", "lag", "state",
                      "lost", "error", "group_state", "members", "owner", "client_id", "host", "metadata",
                      "stale"},
                     output);
    for (const auto& path : rows) {
        const auto& row = *path.row;
        const auto& membership = path.group->membership;
        const auto* owner = path.owner();
        writer.add(
            {path.snapshot->store.text, path.group->name, path.topic->name, row.partition, row.stored.offset,
             row.start, row.end, lagOf(row), nameOf(row.state), lostOf(row), row.error(),
             membership ? Field(membership->state) : Field(),
             membership && membership->error.empty() ? Field(std::ssize(membership->members)) : Field(),
             owner ? Field(owner->id) : Field(), owner ? Field(owner->clientId) : Field(),
             owner ? Field(owner->host) : Field(), membership ? Field(row.stored.bytes) : Field(),
             std::string_view(path.group->stale ? "stale" : "")});
    }
    return writer.finish();
}

Result<std::string> sparkStartingOffsets(std::span<const RowPath> rows)
{
    if (rows.empty() ||
        std::ranges::any_of(rows, [&](const RowPath& path) { return path.group != rows.front().group; }))
        return fail(Error::Kind::Usage, "startingOffsets holds one group's offsets from one store, and {}",
                    rows.empty() ? "none were found" : "these are of several");
    std::map<std::string_view, std::vector<std::string>> topics;
    for (const auto& path : rows) {
        if (topics.contains(path.topic->name))
            continue;
        // A filter may hide some of a topic's partitions.
        for (const auto& row : path.topic->partitions) {
            if (row.state != State::Ok || path.group->stale)
                return fail(
                    Error::Kind::Refused, "Spark needs an offset in the log for every partition. {}:{}: {}",
                    path.topic->name, row.partition.value_or(0),
                    path.group->stale              ? "It could not be read just now."
                    : row.state == State::NoCommit ? "Nothing is stored; reset --only-missing fills it in."
                                                   : explain(row));
            topics[path.topic->name].push_back(fmt::format("\"{}\":{}", *row.partition, *row.stored.offset));
        }
    }
    const auto member = [](const auto& topic) {
        return fmt::format("\"{}\":{{{}}}", topic.first, fmt::join(topic.second, ","));
    };
    return fmt::format("{{{}}}\n", fmt::join(topics | std::views::transform(member), ","));
}

Result<> writeGroupTotals(std::span<const SharedSnapshot> snapshots, const ByName<std::string>& names,
                          const Output& output)
{
    RowWriter writer(RowFormat::Table,
                     {"store", "group", "total_lag", "covers", "group_state", "protocol", "members"}, output);
    for (const auto& snapshot : snapshots) {
        for (const auto& group : snapshot->reading.groups) {
            const auto total = totalOf(group);
            const auto covers = total.complete() ? counted(total.rows, "partition")
                                                 : fmt::format("only {} of {}", grouped(total.known),
                                                               counted(total.rows, "partition"));
            const auto membership = group.membership.value_or(Membership{.error = "none"});
            writer.add({names.at(snapshot->store.text), group.name, total.lag(), covers, membership.state,
                        membership.protocol,
                        membership.error.empty() ? Field(std::ssize(membership.members)) : Field()});
        }
    }
    return writer.finish();
}

} // namespace tidemark
