#pragma once

#include "core/settings/connection.h"

#include <QWidget>

class QBoxLayout;
class QMenu;
class QPushButton;
class QStackedWidget;

namespace tidemark::ui {

class Session;

/// The sidebar and pages of one open connection.
class Workspace : public QWidget {
    Q_OBJECT
public:
    Workspace(const Connection& connection, QMenu* connectionMenu);
    ~Workspace() override;

    Session& session() { return *m_session; }
    /// A sentence for each thing that closing the connection would stop or lose.
    QStringList unfinishedWork() const;

signals:
    void editConnectionRequested();

private:
    void addPage(QWidget* page, const char* name, const QString& title);
    void showPage(QWidget* page);

    std::unique_ptr<Session> m_session;
    QBoxLayout* m_navigation;
    QStackedWidget* m_pages;
    std::vector<QPushButton*> m_buttons;
};

} // namespace tidemark::ui
