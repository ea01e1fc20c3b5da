#pragma once

#include "core/health/alerts.h"
#include "ui/common/job.h"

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
    void announce(const std::vector<Alert>& alerts);
    QString settingsKey() const;

    Session& m_session;
    AlertRules m_rules;
    std::shared_ptr<Incidents> m_incidents = std::make_shared<Incidents>();
    std::map<std::string, std::weak_ptr<const Snapshot>> m_reviewed;
    Job m_reviewing;
};

} // namespace tidemark::ui
