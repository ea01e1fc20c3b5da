#include "core/edit/settle.h"

#include "core/edit/plan.h"
#include "core/text/words.h"

#include <ranges>

namespace tidemark {

Result<> settleInterrupted(Journal& journal, const Connection& connection)
{
    auto view = connection.view();
    const auto facts = TRY(view.facts());
    for (const auto& entry : TRY(journal.entries({.clusterId = facts->id}))) {
        if (entry.status != EditStatus::Interrupted)
            continue;
        const auto rows = TRY(journal.rows(entry.id));
        const auto spec = StoreSpec::parse(entry.store);
        if (!spec || std::ranges::none_of(rows, &JournalRow::pending))
            continue;
        std::vector<OffsetKey> keys;
        keys.reserve(rows.size());
        for (const auto& row : rows)
            keys.push_back(row.change.key);
        const auto stored = openStore(connection.reach(*spec))->fetch(keys, view);
        if (!stored)
            continue;
        std::vector<std::string_view> labels;
        for (std::size_t index = 0; index < rows.size(); ++index) {
            const auto& change = rows[index].change;
            labels.emplace_back(isResultOf((*stored)[index], change)           ? "new"
                                : sameValue((*stored)[index], change.expected) ? "old"
                                                                               : "unknown");
        }
        TRY(journal.label(entry.id, labels));
    }
    return {};
}

} // namespace tidemark
