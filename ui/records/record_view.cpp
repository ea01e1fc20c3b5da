#include "ui/records/record_view.h"

#include "ui/common/widgets.h"

#include <QScrollBar>

namespace tidemark::ui {

RecordView::RecordView(RecordModel* model)
    : TableView("recordsTable", model, model->columns()), m_model(model)
{
    addCommand(this, "removeFields", tr("Remove added columns"), {}, [this] { showFields({}); });
    // Only the user's own scrolling triggers an action; rows coming and going do not.
    connect(verticalScrollBar(), &QScrollBar::actionTriggered, this, [this] {
        setFollowing(verticalScrollBar()->sliderPosition() >= verticalScrollBar()->maximum() &&
                     !selectionModel()->hasSelection());
    });
    connect(
        selectionModel(), &QItemSelectionModel::selectionChanged, this,
        [this] {
            if (selectionModel()->hasSelection())
                setFollowing(false);
            emit currentRecordChanged();
        },
        Qt::QueuedConnection);
    connect(model, &QAbstractItemModel::modelReset, this, &RecordView::currentRecordChanged);
}

void RecordView::setFollowing(bool following)
{
    if (following)
        selectionModel()->clear();
    if (std::exchange(m_following, following) != following)
        emit followingChanged();
}

void RecordView::keepUp()
{
    if (m_following)
        scrollToBottom();
}

void RecordView::addField(const QString& expression)
{
    if (!m_model->fields().contains(expression))
        showFields(m_model->fields() + QStringList{expression});
}

void RecordView::showFields(const QStringList& fields)
{
    if (m_model->setFields(fields))
        setColumns(m_model->columns());
}

void RecordView::pick(int row)
{
    const auto index = m_model->index(row, 0);
    selectionModel()->setCurrentIndex(index, QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
    scrollTo(index, PositionAtCenter);
}

SharedRecord RecordView::current() const
{
    return selectionModel()->isSelected(currentIndex()) ? m_model->recordAt(currentIndex().row()) : nullptr;
}

void RecordView::copyRows(const std::vector<int>& rows)
{
    std::vector<SharedRecord> records;
    records.reserve(rows.size());
    for (const int row : rows)
        records.push_back(m_model->recordAt(row));
    copyInBackground([records = std::move(records)] {
        std::string text;
        const RecordFormat format(RecordFormat::Kind::Json);
        for (const auto& record : records)
            format.append(text, record->kept.match());
        return text;
    });
}

} // namespace tidemark::ui
