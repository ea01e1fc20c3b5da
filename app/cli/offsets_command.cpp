#include "app/cli/watch_options.h"
#include "core/discovery/discovery.h"
#include "core/edit/recent_edits.h"
#include "core/lag/offsets_report.h"
#include "core/settings/profile_file.h"
#include "core/text/words.h"

namespace tidemark::cli {
namespace {

class OffsetsCommand final : public Command {
    void declare(Arguments& arguments) override
    {
        m_connection.addTo(arguments);
        m_selection.addTo(arguments);
        arguments.choice("--format", {"table", "json", "csv", "spark"}, m_format,
                         "json is JSON Lines; spark is one group's startingOffsets");
    }

    Result<Exit> run() override
    {
        const auto [profile, cluster, wait] = TRY(connect());
        ClusterView view(*cluster, wait);
        const auto selector = m_selection.selector();
        const auto& snapshots = m_snapshots = takeSnapshots(profile.stores, selector, view);
        const auto facts = TRY(view.facts());
        std::ignore = rememberClusterId(profile, facts->id); // looking must work on a read-only disk too

        auto loadingEdits =
            std::async(std::launch::async, RecentEdits::load, facts->id, std::span(profile.stores));
        const auto rows = allRows(snapshots);
        const bool anyRead =
            std::ranges::any_of(snapshots, [](const auto& snapshot) { return !snapshot->failure; });
        const auto troubles = troublesOf(snapshots);
        if (m_format == "spark")
            TRY(troubles.empty() ? toStandardOutput()(TRY(sparkStartingOffsets(rows)))
                                 : std::unexpected(troubles.front()));
        else if (m_format != "table" && anyRead)
            TRY(writeOffsets(rows, rowFormat(m_format), toStandardOutput()));
        else if (!rows.empty())
            TRY(printTables(rows, shortStoreNames(profile.stores)));

        const auto recent = loadingEdits.get();
        for (const auto& snapshot : snapshots) {
            std::ranges::for_each(recent.overwritten(*snapshot), note);
            for (const auto& text : snapshot->reading.notes)
                note(fmt::format("{}: {}", snapshot->store.place(), text));
            if (const auto doubled = doubledKeyIn(snapshot->store))
                note(doubled->explanation);
        }
        for (const auto& trouble : troubles)
            note("tidemark-cli: " + trouble.message);
        if (!anyRead)
            return Exit::Failed;
        if (troubles.empty())
            noteWhatIsMissing(rows, selector, *facts);
        return noteRowsWithErrors(rows) || !troubles.empty() ? Exit::Partial : Exit::Done;
    }

    Result<> printTables(std::span<const RowPath> rows, const ByName<std::string>& storeNames) const
    {
        TRY(writeOffsetsTable(rows, storeNames, toStandardOutput()));
        TRY(toStandardOutput()("\n"));
        return writeGroupTotals(m_snapshots, storeNames, toStandardOutput());
    }

    static bool noteRowsWithErrors(std::span<const RowPath> rows)
    {
        const auto hasError = [](const RowPath& path) { return !path.row->error().empty(); };
        const auto count = std::ranges::count_if(rows, hasError);
        if (count > 0)
            note(fmt::format("No lag for {}; the first: {}", counted(count, "row"),
                             std::ranges::find_if(rows, hasError)->row->error()));
        return count > 0;
    }

    static void noteWhatIsMissing(std::span<const RowPath> rows, const Selector& selector,
                                  const ClusterFacts& facts)
    {
        auto groups = selector.groups;
        for (const auto& path : groups.empty() ? rows.first(0) : rows)
            groups.erase(path.group->name);
        for (const auto& group : groups)
            note(fmt::format("No offsets found for the group {}.", inQuotes(group)));
        for (const auto& topic : selector.topics) {
            if (!facts.topic(topic))
                note(fmt::format("The cluster has no topic {}.", inQuotes(topic)));
        }
        if (rows.empty() && groups.empty())
            note("No offsets found.");
    }

    SelectorOptions m_selection;
    std::string m_format = "table";
    std::vector<SharedSnapshot> m_snapshots; ///< Outlives run(), so that exiting need not free it.
};

} // namespace

std::unique_ptr<Command> offsetsCommand()
{
    return std::make_unique<OffsetsCommand>();
}

} // namespace tidemark::cli
