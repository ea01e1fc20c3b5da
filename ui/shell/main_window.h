#pragma once

#include "core/model/wait.h"
#include "core/settings/profile.h"

#include <QMainWindow>
#include <QPointer>

class QStackedWidget;

namespace tidemark::ui {

class Workspace;

/// Moves between the start page, the connection form and an open connection.
class MainWindow : public QMainWindow {
    Q_OBJECT
public:
    explicit MainWindow(Millis timeout = 10s);

    void showStart();
    void open(const Profile& profile);
    void edit(const Profile& profile);

protected:
    void closeEvent(QCloseEvent* event) override;

private:
    void buildMenus();
    void fillConnectionMenu();
    void showOnly(QWidget* page);

    Millis m_timeout;
    QStackedWidget* m_stack;
    QMenu* m_connectionMenu = nullptr;
    QPointer<Workspace> m_workspace;
};

} // namespace tidemark::ui
