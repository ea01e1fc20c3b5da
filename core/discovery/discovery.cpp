#include "core/discovery/survey.h"
#include "core/kafka/groups.h"
#include "core/kafka/log_offsets.h"
#include "core/stores/zookeeper/zookeeper_store.h"
#include "core/text/words.h"

#include <QRegularExpression>

#include <ranges>

namespace tidemark {

std::string_view nameOf(Confidence confidence)
{
    return std::array{"doubtful", "possible", "likely", "sure"}.at(static_cast<std::size_t>(confidence));
}

std::string Proposal::summary() const
{
    const auto list = [](const std::set<std::string>& names) {
        const auto shown = names | std::views::transform(printable);
        return someOf({shown.begin(), shown.end()});
    };
    return fmt::format(
        "{}{}{}{}{}", counted(offsets, confidence == Confidence::Doubtful ? "number" : "offset"),
        groups.empty() ? "" : " of ", list(groups), topics.empty() ? "" : " on ", list(topics));
}

std::optional<DoubledKey> doubledKeyIn(const StoreSpec& store)
{
    static const QRegularExpression doubled(R"(\{partition\}\K[^{}]\{partition\}(?=&|$))");
    auto shorter = StoreSpec::parse(qt(store.text).remove(doubled).toStdString());
    if (store.kind != StoreKind::Redis || !shorter || shorter->text == store.text)
        return std::nullopt;
    shorter->password = store.password;
    shorter->jump = store.jump;
    return DoubledKey{
        *shorter,
        fmt::format("These keys have the partition twice. The job that is known to write them reads {}, "
                    "finds nothing there, and so restarts at offset 0. Copy the offsets to that key before "
                    "each restart, until the job is fixed.",
                    printable(shorter->pattern()))};
}

Result<> surveyZooKeeper(const StoreSpec& address, Survey& survey, Discovery& found, const Wait& wait,
                         const DiscoveryProgress& progress)
{
    // Kafka's own records name topics and partitions too.
    static const QRegularExpression kafkasOwn(
        "^/zookeeper$|/brokers/(topics|ids|seqid)$|/config/(topics|changes)$|/consumers/[^/]+/(owners|ids)$");
    auto root = address.path.substr(0, address.path.find('{'));
    if (root != address.path)
        root.erase(root.rfind('/'));
    const auto closed = TRY(ZooKeeperStore(address).walk(
        root, [](std::string_view path) { return !qt(path).contains(kafkasOwn); },
        [&](std::span<Cell> cells) {
            for (const auto& cell : cells)
                survey.add(0, cell);
            progress(found.visited += std::ssize(cells), std::nullopt);
            return !survey.full();
        },
        wait));
    if (!closed.empty())
        found.notes.push_back(fmt::format("Cannot list {}.", someOf(closed)));
    found.whole = closed.empty();
    return {};
}

static Result<Discovery> discoverCells(const StoreSpec& address, ClusterView& view,
                                       const DiscoveryProgress& progress)
{
    const auto facts = TRY(view.facts());
    const TopicFinder finder(*facts);
    const auto groups = kafka::groupNames(view);
    Survey survey({finder, groups, address.kind == StoreKind::ZooKeeper});
    Discovery found;
    const auto walk = address.kind == StoreKind::Redis ? surveyRedis : surveyZooKeeper;
    if (const auto walked = walk(address, survey, found, view.wait(), progress); !walked)
        return within(address.place(), walked.error());
    if (survey.full()) {
        found.notes.emplace_back("There were too many numbers to weigh them all. Name one database or path.");
        found.whole = false;
    }

    TopicNames topics;
    std::set<std::size_t> namelessSizes;
    for (const auto& candidate : survey.candidates() | std::views::values) {
        for (const auto& [owner, family] : candidate.families)
            owner.second.empty() ? void(namelessSizes.insert(family.sightings.size()))
                                 : void(topics.insert(owner.second));
    }
    for (const auto& [name, topic] : facts->topics) {
        if (finder.isTopic(name) && namelessSizes.contains(topic.partitions.size()))
            topics.insert(name);
    }
    chooseLayouts(address, survey, kafka::watermarks(view, topics), found);
    return found;
}

Result<Discovery> discover(const StoreSpec& address, ClusterView& view, const DiscoveryProgress& progress)
{
    if (address.kind == StoreKind::Kafka || address.kind == StoreKind::Checkpoint)
        return fail(Error::Kind::Usage,
                    "Discovery takes the address of Redis, ZooKeeper or an SQL database, as in redis://host");
    auto found = TRY(address.kind == StoreKind::Sql
                         ? discoverTables(address, view)
                         : discoverCells(address, view, progress ? progress : [](auto, auto) {}));
    if (view.wait().stopped())
        return cancelled();
    std::ranges::stable_sort(found.proposals, std::greater(), &Proposal::confidence);
    for (auto& proposal : found.proposals) {
        if (const auto doubled = doubledKeyIn(proposal.store))
            proposal.remarks.push_back(doubled->explanation);
    }
    return found;
}

} // namespace tidemark
