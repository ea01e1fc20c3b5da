#include "core/edit/recent_edits.h"

#include "core/journal/journal.h"

#include <ranges>

namespace tidemark {

RecentEdits RecentEdits::load(const std::string& clusterId, std::span<const StoreSpec> stores)
{
    RecentEdits recent;
    const auto after = wallClock() - 1h;
    const auto journal = Journal::changedSince(after) ? Journal::open().value_or(nullptr) : nullptr;
    if (!journal)
        return recent;
    for (const auto& store : stores)
        recent.m_byStore[store.identity()];
    ByName<std::string> identities; // by store string
    for (const auto& entry :
         journal->entries({.clusterId = clusterId, .after = after}).value_or(std::vector<JournalEntry>())) {
        const auto [identity, added] = identities.try_emplace(entry.store);
        if (const auto spec = added ? StoreSpec::parse(entry.store) : cancelled())
            identity->second = spec->identity();
        const auto edits = recent.m_byStore.find(identity->second);
        if (edits == recent.m_byStore.end())
            continue;
        for (const auto& row : journal->rows(entry.id).value_or(std::vector<JournalRow>())) {
            if (row.mayBeWritten()) // the newest comes first, and stays
                edits->second.try_emplace(row.change.key,
                                          Edit{entry.id, entry.at, row.change.expected.offset,
                                               row.outcome == "applied" ? row.change.offset : std::nullopt});
        }
    }
    return recent;
}

std::vector<std::string> RecentEdits::overwritten(const Snapshot& now, const Snapshot* previous) const
{
    const auto edits = m_byStore.find(now.store.identity());
    if (edits == m_byStore.end())
        return {};
    std::map<std::int64_t, std::string> sentences;
    for (const auto& [key, edit] : edits->second) {
        const auto* group = findGroup(now.reading, key.group);
        const auto* row = group && !group->stale ? findRow(*group, key.topic, key.partition) : nullptr;
        // A read that began before the edit was written proves nothing.
        if (!row || !row->stored.offset || !edit.before || !edit.after || now.beganAt <= edit.at)
            continue;
        const auto* earlier = previous ? findRow(previous->reading, key) : nullptr;
        if (row->stored.offset < edit.after && row->stored.offset >= edit.before) {
            sentences.try_emplace(edit.id,
                                  fmt::format("Edit {} has been overwritten: it moved {} to {}, and a job "
                                              "has put it back. Stop the job, then edit again.",
                                              edit.id, describe(key), *edit.after));
        } else if (edit.after < edit.before && row->stored.offset >= edit.before && earlier &&
                   earlier->stored.offset == edit.after) {
            sentences.try_emplace(edit.id,
                                  fmt::format("After edit {}, {} jumped from {} to {} in one step. Unless "
                                              "the job read all that again, it has overwritten the edit.",
                                              edit.id, describe(key), *edit.after, *row->stored.offset));
        }
    }
    const auto texts = sentences | std::views::values;
    return {texts.begin(), texts.end()};
}

} // namespace tidemark
