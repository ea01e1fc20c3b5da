#pragma once

#include "core/health/alerts.h"

#include <QObject>

namespace tidemark::ui {

class Session;

/// Turns a session's incidents into desktop notifications. The rules are saved for each profile.
class Alerting : public QObject {
    Q_OBJECT
public:
    Alerting(Session& session, QWidget* window);

    const AlertRules& rules() const { return m_rules; }
    void setRules(const AlertRules& rules);

signals:
    void alerted(const QString& title, const QString& text);

private:
    void review();
    QString settingsKey() const;

    Session& m_session;
    AlertRules m_rules;
    Incidents m_incidents;
    std::map<std::string, std::weak_ptr<const Snapshot>> m_reviewed;
};

} // namespace tidemark::ui
