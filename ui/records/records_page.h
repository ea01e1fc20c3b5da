#pragma once

#include "ui/common/job.h"
#include "ui/records/record_feed.h"

#include <QTimer>
#include <QWidget>

class QLabel;
class QProgressBar;

namespace tidemark::ui {

class Banners;
class Placeholder;
class QueryBar;
class RecordDetail;
class RecordModel;
class RecordsActions;
class RecordView;
class Session;

class RecordsPage : public QWidget {
    Q_OBJECT
public:
    explicit RecordsPage(Session& session);
    ~RecordsPage() override;

    /// Reads the span. From a group's stored offset, its records can then be skipped.
    void showSpan(const Span& span);

private:
    void buildCommands();
    void read(bool consented);
    void stop();
    void finish(const RecordFeed::Ending& ending);
    void tick();
    void showStatus();
    void showProblems();
    void showCurrent();

    Session& m_session;
    RecordModel* m_model;
    RecordView* m_view;
    Placeholder* m_placeholder;
    Banners* m_banners;
    QLabel* m_status;
    QProgressBar* m_progress;
    RecordsActions* m_actions;
    QueryBar* m_bar = nullptr;
    RecordDetail* m_detail = nullptr;
    QAction *m_read = nullptr, *m_stop = nullptr, *m_pause = nullptr, *m_nextProblem = nullptr;
    std::shared_ptr<RecordFeed> m_feed;
    QString m_ending; ///< How the read ended, for the status line.
    bool m_paused = false, m_filledTable = false;
    QTimer m_ticker;
    std::stop_source m_stopReading; ///< Apart from the job's own, which would drop the ending.
    Job m_reading;
};

} // namespace tidemark::ui
