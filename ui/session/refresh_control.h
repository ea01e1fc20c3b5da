#pragma once

#include <QWidget>

class QLabel;

namespace tidemark::ui {

class Session;

/// Says how old the figures are, and sets how often they are read.
class RefreshControl : public QWidget {
    Q_OBJECT
public:
    explicit RefreshControl(Session& session);

private:
    void showAge();

    Session& m_session;
    QLabel* m_age;
};

} // namespace tidemark::ui
