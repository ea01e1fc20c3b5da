#pragma once

#include "core/settings/profile.h"
#include "tests/support/cli.h"
#include "ui/outline/outline_view.h"
#include "ui/shell/main_window.h"

#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

namespace tidemark::test {

/// The real window, driven by object name. Every table's model runs under QAbstractItemModelTester.
class Window : public ui::MainWindow {
public:
    explicit Window(Millis timeout = 10s);

    /// Opens the peer's cluster with these stores.
    void openStores(const QStringList& stores, Safety safety = Safety::Normal);
    /// Prefers what is on screen. A missing object is fatal.
    template <class T>
    T* find(const QString& name) const
    {
        auto found = findChildren<T*>(name);
        std::ranges::stable_partition(found,
                                      [](QObject* object) { return object->property("visible").toBool(); });
        if (found.isEmpty())
            qFatal("the window has no %s", qPrintable(name));
        return found.first();
    }
    void click(const QString& button);
    void type(const QString& edit, const QString& text);
    void trigger(const QString& action);
    QString text(const QString& label) const;
    QString banners() const;
    /// A table's cells in these columns, with spaces between them and " | " between rows.
    QString cells(const QString& table, const QList<int>& columns) const;
    /// Selects the first row whose first cell is `name`, at or after `from`.
    int selectRow(const QString& table, const QString& name, int from = 0);
};

} // namespace tidemark::test
