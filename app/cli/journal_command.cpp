#include "app/cli/command.h"
#include "core/edit/settle.h"
#include "core/text/numbers.h"
#include "core/text/times.h"

namespace tidemark::cli {
namespace {

class JournalCommand final : public Command {
    void declare(Arguments& arguments) override
    {
        arguments.option("ID", "", m_id, "Show this edit's partitions");
        arguments.choice("--format", {"table", "json"}, m_format,
                         "json is JSON Lines, a row for each partition");
        m_connection.addTo(arguments);
    }

    Result<Exit> run() override
    {
        JournalFilter filter;
        if (m_id)
            filter.id = TRY(parseCount(*m_id, "ID"));
        if (!Journal::changedSince({})) {
            note("The journal is empty.");
            return m_id ? Exit::Failed : Exit::Done;
        }
        const auto journal = TRY(Journal::open());
        auto status = Exit::Done;
        if (m_connection.given()) {
            const auto connection = TRY(connect());
            if (const auto facts = connection.view().facts()) {
                filter.clusterId = (*facts)->id;
                TRY(settleInterrupted(*journal, connection));
            } else {
                note(facts.error().message + ". Showing every cluster's edits.");
                status = Exit::Partial;
            }
        }
        auto entries =
            filter.id ? std::vector{TRY(journal->entry(*filter.id))} : TRY(journal->entries(filter));
        std::ranges::reverse(entries);
        if (m_format == "table")
            TRY(listEntries(entries));
        if (m_format == "json" || m_id)
            TRY(listRows(*journal, entries));
        if (!m_connection.given() &&
            std::ranges::count(entries, EditStatus::Interrupted, &JournalEntry::status) > 0)
            note("Add -b or --profile, and the partitions of an interrupted edit are read again.");
        return status;
    }

    static Result<> listEntries(std::span<const JournalEntry> entries)
    {
        RowWriter writer(
            RowFormat::Table,
            {"id", "time", "who", "cluster", "store", "group", "partitions", "action", "status", "reason"},
            toStandardOutput());
        for (const auto& entry : entries) {
            writer.add({entry.id, localTime(entry.at), entry.who,
                        entry.profile.empty() ? entry.bootstrap : entry.profile, entry.store, entry.groups,
                        entry.partitions, entry.action, nameOf(entry.status), entry.reason});
        }
        return writer.finish();
    }

    Result<> listRows(Journal& journal, std::span<const JournalEntry> entries) const
    {
        const bool table = m_format == "table";
        if (table)
            TRY(toStandardOutput()("\n"));
        RowWriter writer(rowFormat(m_format),
                         {"group", "topic", "partition", "before", "after", "note", "outcome", "journal_id",
                          "time", "who", "cluster_id", "bootstrap", "profile", "store", "action", "status",
                          "reason", "undoes"},
                         toStandardOutput());
        const auto ofEntry = [&](const Field& field) { return table ? Field() : field; };
        for (const auto& entry : entries) {
            const auto time = isoTime(entry.at);
            const auto add = [&](const JournalRow& row, bool hasPartition) {
                const auto& [key, before, after, restore] = row.change;
                writer.add(
                    {key.group, key.topic, hasPartition ? Field(key.partition) : Field(), before.offset,
                     after, row.note,
                     row.pending() && entry.status == EditStatus::Interrupted ? "unknown" : row.outcome,
                     ofEntry(entry.id), ofEntry(time), ofEntry(entry.who), ofEntry(entry.clusterId),
                     ofEntry(entry.bootstrap), ofEntry(entry.profile), ofEntry(entry.store),
                     ofEntry(entry.action), ofEntry(nameOf(entry.status)), ofEntry(entry.reason),
                     ofEntry(entry.undoes)});
            };
            for (const auto& row : TRY(journal.rows(entry.id)))
                add(row, true);
            if (entry.partitions == 0)
                add({}, false);
        }
        return writer.finish();
    }

    std::optional<std::string> m_id;
    std::string m_format = "table";
};

} // namespace

std::unique_ptr<Command> journalCommand()
{
    return std::make_unique<JournalCommand>();
}

} // namespace tidemark::cli
