#pragma once

#include "ui/common/job.h"
#include "ui/records/record_feed.h"

#include <QObject>

class QAction;

namespace tidemark::ui {

class Banners;
class RecordView;
class Session;

/// What can be done with the records that have been read: export, replay, edit, report and skip.
class RecordsActions : public QObject {
    Q_OBJECT
public:
    RecordsActions(Session& session, RecordView& view, Banners& banners, QWidget& page);

    QAction* skip() const { return m_skip; }
    QList<QAction*> others() const { return {m_export, m_copyCommand, m_replay, m_edit, m_load, m_report}; }
    void setFeed(std::shared_ptr<const RecordFeed> feed);
    /// If the span starts at a stored offset, that group can skip records of its topics, however found.
    void setConsumer(const Span& span);
    void exportTo(const QString& path);
    bool exporting() const { return m_exporting.running(); }

private:
    void updateCommands();
    void skipThroughCurrent();

    Session& m_session;
    RecordView& m_view;
    Banners& m_banners;
    QWidget& m_page;
    QAction *m_export, *m_copyCommand, *m_replay, *m_edit, *m_load, *m_report, *m_skip;
    std::shared_ptr<const RecordFeed> m_feed;
    Span m_consumer;
    Job m_exporting;
};

} // namespace tidemark::ui
