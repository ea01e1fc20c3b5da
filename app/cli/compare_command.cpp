#include "app/cli/command.h"
#include "core/lag/comparison.h"

#include "core/text/words.h"
#include <future>

namespace tidemark::cli {
namespace {

class CompareCommand final : public Command {
    void declare(Arguments& arguments) override
    {
        m_connection.addTo(arguments);
        arguments.option("--group", "GROUP", m_group, "The group");
        arguments.option("--topic", "TOPIC", m_topics, "Only these topics");
        arguments.option("--to-store", "STORE", m_toStore, "The second store; or give --store twice");
        arguments.option("--to-group", "GROUP", m_toGroup, "The group's name there, if it differs");
        arguments.choice("--format", {"table", "json", "csv"}, m_format, "json is JSON Lines");
    }

    Result<Exit> run() override
    {
        const auto connection = TRY(connect());
        auto stores = connection.profile.stores;
        if (m_toStore || (m_toGroup && stores.size() == 1))
            stores = {TRY(connection.profile.onlyStore()),
                      m_toStore ? connection.reach(TRY(StoreSpec::parse(*m_toStore))) : stores.front()};
        if (stores.size() != 2)
            return fail(
                Error::Kind::Usage,
                "Name two stores, with --store and --to-store, or two groups, with --group and --to-group");
        const std::array groups{TRY(stores[0].groupFor(m_group.value_or(""))),
                                TRY(stores[1].groupFor(m_toGroup.value_or(
                                    stores[1].layout.group.empty() ? m_group.value_or("") : "")))};
        for (const auto& topic : m_topics) {
            if (!isTopicName(topic))
                return fail(Error::Kind::Usage, "compare takes whole topics, and {} is not a topic's name",
                            inQuotes(topic));
        }
        auto view = connection.view();
        const auto read = [&](std::size_t side) -> Result<Reading> {
            auto reading = TRY(
                openStore(stores[side])
                    ->read({groups.at(side).empty() ? Selector().groups : Selector{{groups.at(side)}}.groups,
                            {m_topics.begin(), m_topics.end()}},
                           view));
            return reading.problems.empty() ? Result<Reading>(std::move(reading))
                                            : std::unexpected(reading.problems.front());
        };
        // At once, so that a running job has the least time to move between them.
        auto later = std::async(std::launch::async, read, 1);
        const auto first = TRY(read(0)), second = TRY(later.get());
        const auto rows = TRY(compareGroups(findGroup(first, groups[0]), findGroup(second, groups[1])));
        if (rows.empty())
            return fail(Error::Kind::Failed,
                        "Neither side has any offsets; check the groups' and the topics' names");
        TRY(writeComparison(rows, rowFormat(m_format), toStandardOutput()));
        note(summaryOf(rows));
        return std::ranges::count(rows, "unreadable", &ComparedRow::verdict) > 0 ? Exit::Partial : Exit::Done;
    }

    std::optional<std::string> m_group, m_toStore, m_toGroup;
    std::vector<std::string> m_topics;
    std::string m_format = "table";
};

} // namespace

std::unique_ptr<Command> compareCommand()
{
    return std::make_unique<CompareCommand>();
}

} // namespace tidemark::cli
