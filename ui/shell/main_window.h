#pragma once

#include "core/model/wait.h"
#include "core/settings/profile.h"
#include "ui/common/job.h"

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
    bool focusNextPrevChild(bool next) override;

private:
    void buildMenus();
    void fillConnectionMenu();
    void showOnly(QWidget* page);
    /// Goes on at once if the profile lacks none.
    void withSecrets(const Profile& profile, const std::function<void(const Profile&)>& next);
    void askForSecrets(const Profile& profile);
    void showWorkspace(const Profile& profile);
    void warn(const QString& text);
    void goBack();
    QStringList unfinishedWork() const;
    /// Asks first if that would stop or lose something.
    void leaveWorkspace(const std::function<void()>& next);

    Millis m_timeout;
    Job m_unlocking;
    QStackedWidget* m_stack;
    QMenu* m_connectionMenu = nullptr;
    QPointer<Workspace> m_workspace;
    bool m_mayClose = false;
};

} // namespace tidemark::ui
