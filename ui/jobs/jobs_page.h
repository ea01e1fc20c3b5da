#pragma once

#include <QWidget>

class QStackedWidget;

namespace tidemark::ui {

class Banners;
class JobPanel;
class OutlineView;
class Placeholder;
class Session;

/// The job files in the configuration folder, and any that were opened. Jobs run while the connection is
/// open.
class JobsPage : public QWidget {
    Q_OBJECT
public:
    explicit JobsPage(Session& session);

    void openFile(const QString& path);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void createFrom(const QString& example);
    void addPanel(const QString& path, const QString& text);
    JobPanel* panelAt(int index) const;
    void showList();

    Session& m_session;
    OutlineView* m_list;
    QStackedWidget* m_panels;
    Placeholder* m_placeholder;
    Banners* m_banners;
    bool m_listed = false;
};

} // namespace tidemark::ui
