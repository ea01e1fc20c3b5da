#include "ui/offsets/offsets_view.h"

#include "core/text/words.h"

namespace tidemark::ui {

OffsetsView::OffsetsView() : OutlineView("offsetsTable", OffsetsOutline::columns())
{
    addTreeCommands();
    enableSorting({OffsetsOutline::StatusColumn});
}

void OffsetsView::setOffsets(std::shared_ptr<const OffsetsOutline> offsets)
{
    m_offsets = std::move(offsets);
    setOutline(m_offsets);
}

std::vector<OffsetKey> OffsetsView::keysOnScreen(const StoreSpec& store) const
{
    std::vector<OffsetKey> keys;
    for (const int node : nodesOnScreen()) {
        const auto& path = m_offsets->pathOf(node);
        if (path.snapshot->store.text == store.text)
            keys.push_back({path.group->name, path.topic ? path.topic->name : "",
                            path.row ? path.row->partition.value_or(-1) : -1});
    }
    return keys;
}

void OffsetsView::copyRows(const std::vector<int>&)
{
    copyInBackground([offsets = m_offsets, nodes = selectedNodes()] {
        std::string text;
        std::ignore =
            writeOffsetsTable(offsets->partitionsUnder(nodes), offsets->storeNames(), toString(text));
        return text;
    });
}

} // namespace tidemark::ui
