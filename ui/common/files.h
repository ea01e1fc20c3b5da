#pragma once

#include <QStringList>

#include <functional>

class QWidget;

namespace tidemark::ui {

/// Each filter reads like "CSV (*.csv)", and its ending is added to a name that has none.
/// `chosen` gets the path later, and only if the user accepts.
void askWhereToSave(QWidget* parent, const QString& name, const QStringList& filters,
                    std::function<void(const QString&)> chosen);
void askWhatToOpen(QWidget* parent, const QString& title, std::function<void(const QString&)> chosen);

} // namespace tidemark::ui
