#include "tests/support/window.h"

#include "ui/common/banners.h"

#include <QAbstractItemModelTester>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

namespace tidemark::test {

Window::Window(Millis timeout) : MainWindow(timeout)
{
    show();
    activateWindow();
    if (!QTest::qWaitForWindowActive(this))
        qFatal("the window did not appear");
}

void Window::openStores(const QStringList& stores, Safety safety)
{
    Profile profile{.kafka{address("kafka").toStdString()}, .safety = safety};
    for (const auto& store : stores)
        profile.stores.push_back(StoreSpec::parse(store.toStdString()).value());
    open(profile);
    for (auto* table : findChildren<ui::TableView*>())
        new QAbstractItemModelTester(table->model(), table);
}

void Window::click(const QString& button)
{
    // Qt shows a widget that was added to a layout on the event loop's next turn.
    QTRY_VERIFY2(find<QAbstractButton>(button)->isVisible(), qPrintable(button));
    auto* target = find<QAbstractButton>(button);
    QVERIFY2(target->isEnabled(), qPrintable(button));
    QTest::mouseClick(target, Qt::LeftButton, {}, QPoint(8, target->height() / 2));
}

void Window::type(const QString& edit, const QString& text)
{
    auto* target = find<QLineEdit>(edit);
    target->setFocus();
    target->selectAll();
    QTest::keyClick(target, Qt::Key_Delete);
    QTest::keyClicks(target, text);
}

void Window::trigger(const QString& action)
{
    find<QAction>(action)->trigger();
}

QString Window::text(const QString& label) const
{
    return find<QLabel>(label)->text();
}

QString Window::banners() const
{
    QStringList texts;
    for (const auto* banners : findChildren<ui::Banners*>())
        texts += banners->isVisible() ? banners->texts() : QStringList();
    return texts.join('\n');
}

QString Window::cells(const QString& table, const QList<int>& columns) const
{
    const auto* model = find<QTableView>(table)->model();
    QStringList rows;
    for (int row = 0; row < model->rowCount(); ++row) {
        QStringList texts;
        for (const int column : columns)
            texts << model->index(row, column).data().toString();
        texts.removeAll({});
        rows << texts.join(' ');
    }
    return rows.join(" | ");
}

int Window::selectRow(const QString& table, const QString& name, int from)
{
    auto* view = find<QTableView>(table);
    const auto found =
        view->model()->match(view->model()->index(from, 0), Qt::DisplayRole, name, 1, Qt::MatchExactly);
    if (found.isEmpty())
        qFatal("%s has no row %s", qPrintable(table), qPrintable(name));
    view->scrollTo(found.first());
    QTest::mouseClick(view->viewport(), Qt::LeftButton, {}, view->visualRect(found.first()).center());
    QCoreApplication::processEvents();
    return found.first().row();
}

} // namespace tidemark::test
