#include "core/edit/planning.h"
#include "core/edit/settle.h"
#include "core/text/words.h"

#include <ranges>

namespace tidemark {

static Result<JournalEntry> entryToUndo(Journal& journal, const UndoRequest& undo,
                                        const std::string& clusterId)
{
    if (undo.id)
        return journal.entry(*undo.id);
    for (const auto& entry : TRY(journal.entries({.clusterId = clusterId}))) {
        if (entry.undoable())
            return entry;
    }
    return fail(Error::Kind::Refused, "The journal has no edit on this cluster to undo");
}

Result<Plan> planUndo(const UndoRequest& undo, const Connection& connection, ClusterView& view)
{
    const auto facts = TRY(view.facts());
    const auto journal = TRY(Journal::open());
    TRY(settleInterrupted(*journal, connection));
    const auto entry = TRY(entryToUndo(*journal, undo, facts->id));
    if (entry.clusterId != facts->id)
        return fail(Error::Kind::Refused, "Edit {} was made on another cluster, at {}", entry.id,
                    entry.bootstrap);
    if (!entry.undoable())
        return fail(Error::Kind::Refused, "Edit {} {}", entry.id,
                    entry.status == EditStatus::Running ? "is still running" : "changed no offsets");

    Plan plan{.action = fmt::format("{} edit {}", undo.rewind ? "rewind to before" : "undo", entry.id),
              .store = connection.reach(TRY(StoreSpec::parse(entry.store))),
              .clusterId = entry.clusterId,
              .undoes = entry.id};
    std::map<OffsetKey, JournalRow> written;
    for (auto& row : TRY(journal->rows(entry.id))) {
        if (!row.mayBeWritten())
            continue;
        if (!row.topicId.empty())
            plan.topicIds[row.change.key.topic] = row.topicId;
        written[row.change.key] = row;
    }
    const auto keys = written | std::views::keys;
    std::vector<std::string> moved;
    for (auto& row : TRY(rowsFor(*openStore(plan.store), {keys.begin(), keys.end()}, view))) {
        const auto& edit = written.at(row.key());
        const auto& original = edit.change.expected;
        if (!isResultOf(row.change.expected, edit.change)) {
            if (sameValue(row.change.expected, original))
                continue;
            moved.push_back(describe(row.key()));
            row.addNote(edit.change.offset
                            ? fmt::format("has moved from {} since the edit", *edit.change.offset)
                            : "has been written since the edit");
        }
        if (original.offset && original.offset < row.start)
            return fail(
                Error::Kind::Refused,
                "Retention has passed offset {} of {}: the log now starts at {}. Reset to earliest instead",
                *original.offset, describe(row.key()), *row.start);
        if (original.offset && !row.end && facts->topic(row.key().topic))
            TRY(requireWatermarks({&row, 1}));
        row.change.offset = original.offset;
        // A placeholder that someone committed to Kafka is never written back.
        if (original.offset || plan.store.kind != StoreKind::Kafka)
            row.change.restore = original;
        if (!original.error.empty() && row.change.restore)
            row.addNote("puts back " + inQuotes(original.bytes));
        plan.rows.push_back(std::move(row));
    }
    if (plan.rows.empty())
        return fail(Error::Kind::Refused, "The offsets are already as they were before edit {}", entry.id);
    if (!moved.empty() && !undo.rewind)
        return fail(Error::Kind::Moved,
                    "{} moved after edit {}, so it cannot simply be undone. A rewind goes back "
                    "anyway, and has its own preview",
                    someOf(moved), entry.id);
    if (entry.undoes)
        plan.warnings.push_back(
            fmt::format("Edit {} was itself an undo, so this does edit {} again.", entry.id, *entry.undoes));
    plan.warnings.emplace_back(
        "This restores offsets only. What a consumer has done with its records since stays done.");
    return plan;
}

} // namespace tidemark
