#pragma once

#include <QWidget>

class QLabel;

namespace tidemark::ui {

class Session;

/// Whether the cluster and each store answer.
class HealthList : public QWidget {
    Q_OBJECT
public:
    explicit HealthList(Session& session);

private:
    void showHealth();

    Session& m_session;
    QLabel* m_cluster = nullptr;
    std::map<std::string, QLabel*> m_stores;
};

} // namespace tidemark::ui
