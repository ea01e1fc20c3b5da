#include "ui/common/tab_order.h"

#include <QFormLayout>
#include <QScrollArea>
#include <QScrollBar>

namespace tidemark::ui {

static void collectWidgets(QWidget* widget, QWidgetList& order);

static void collectItems(QLayoutItem* item, QWidgetList& order)
{
    auto* layout = item ? item->layout() : nullptr;
    if (const auto* form = qobject_cast<QFormLayout*>(layout)) {
        for (int row = 0; row < form->rowCount(); ++row)
            collectItems(form->itemAt(row, QFormLayout::FieldRole), order);
    } else if (layout) {
        for (int index = 0; index < layout->count(); ++index)
            collectItems(layout->itemAt(index), order);
    } else if (item && item->widget()) {
        collectWidgets(item->widget(), order);
    }
}

static void collectWidgets(QWidget* widget, QWidgetList& order)
{
    if (!widget->isVisible())
        return;
    order << widget;
    if (widget->layout())
        return collectItems(widget->layout(), order);
    auto children = widget->findChildren<QWidget*>(Qt::FindDirectChildrenOnly);
    children.removeIf(std::mem_fn(&QWidget::isWindow));
    std::ranges::stable_sort(children, {},
                             [](const QWidget* child) { return std::pair(child->y(), child->x()); });
    for (auto* child : children)
        collectWidgets(child, order);
}

static bool isTabStop(const QWidget* widget)
{
    // Text that overflows its area must be reachable to be scrolled.
    if (const auto* area = qobject_cast<const QScrollArea*>(widget))
        return area->verticalScrollBar()->maximum() > 0;
    return widget->isEnabled() && (widget->focusPolicy() & Qt::TabFocus) != 0 && !widget->focusProxy();
}

bool moveFocus(QWidget& window, bool forward)
{
    QWidgetList order;
    collectWidgets(&window, order);
    if (!forward)
        std::ranges::reverse(order);
    std::ranges::rotate(order, order.begin() + order.indexOf(window.focusWidget()) + 1);
    const auto next = std::ranges::find_if(order, isTabStop);
    if (next != order.end())
        (*next)->setFocus(forward ? Qt::TabFocusReason : Qt::BacktabFocusReason);
    return next != order.end();
}

} // namespace tidemark::ui
