#include "ui/offsets/offsets_view.h"

#include "core/text/words.h"

#include <QApplication>
#include <QClipboard>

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

void OffsetsView::copyRows(const std::vector<int>& rows)
{
    if (rows.empty())
        return;
    const auto format = [offsets = m_offsets, nodes = selectedNodes()](const std::stop_token&) {
        std::string text;
        std::ignore = writeOffsets(offsets->partitionsUnder(nodes), RowFormat::Table, toString(text));
        return qt(text);
    };
    m_copying.start(format, [](const QString& text) { QApplication::clipboard()->setText(text); });
}

} // namespace tidemark::ui
