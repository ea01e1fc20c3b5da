#include "core/replay/delivery.h"

#include "core/kafka/partitioners.h"
#include "core/lag/snapshot.h"
#include "core/model/topic_choice.h"
#include "core/text/words.h"

namespace tidemark {

Result<Destination> Destination::inspect(const Connection& connection, const std::string& topic)
{
    auto view = connection.view();
    const auto facts = TRY(view.facts());
    const auto partitions = static_cast<PartitionId>(TRY(TopicChoice{topic}.resolve(*facts)).size());
    auto stores = connection.profile.stores;
    stores.emplace_back();
    const auto snapshots = takeSnapshots(stores, {.topics{topic}}, view);
    std::vector<std::string> groups;
    for (const auto& snapshot : snapshots) {
        for (const auto& group : snapshot->reading.groups)
            groups.push_back(fmt::format("{} ({})", group.name.empty() ? "a job" : printable(group.name),
                                         nameOf(snapshot->store.kind)));
    }
    auto readers = groups.empty()
                       ? fmt::format("No group in the stores that were read has offsets on {}.", topic)
                       : fmt::format("These will receive the records: {}.", someOf(groups, 20));
    for (const auto& trouble : troublesOf(snapshots))
        readers += fmt::format(" There may be others: {}.", trouble.message);
    return Destination{connection, topic, partitions, facts->id, TRY(policyFor(connection.profile, *facts)),
                       readers};
}

PartitionId Destination::partitionFor(const Record& record, PartitionId sourcePartitions) const
{
    return sourcePartitions == partitions || !record.key ? record.partition % partitions
                                                         : kafka::javaPartition(*record.key, partitions);
}

Result<Journal::Running> Destination::begin(Journal& journal, const std::string& action,
                                            const std::string& reason,
                                            const std::vector<std::string>& confirmed) const
{
    TRY(policy.permit({topic}, confirmed));
    const auto& profile = connection.profile;
    return journal.begin({.profile = profile.name,
                          .clusterId = clusterId,
                          .bootstrap = profile.kafka.bootstrap,
                          .action = action,
                          .reason = reason,
                          .groups = topic},
                         {}, {});
}

} // namespace tidemark
