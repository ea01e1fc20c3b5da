#pragma once

#include "ui/jobs/job_run.h"
#include "ui/outline/cell.h"

#include <QWidget>

class QLabel;
class QLineEdit;
class QPlainTextEdit;

namespace tidemark::ui {

class Banners;
class JobMonitor;
class Session;

/// One job file: its text, checked as it is typed, and its run.
class JobPanel : public QWidget {
    Q_OBJECT
public:
    /// With no file at `path` yet, the panel starts from `text`.
    JobPanel(Session& session, QString path, const QString& text);

    const QString& path() const { return m_path; }
    TableCell status() const;
    /// A sentence about what closing the panel would stop or lose; empty if nothing.
    QString unfinishedWork() const;

signals:
    void statusChanged();

private:
    QWidget* buildToolbar();
    Result<JobSpec> job() const;
    void validate();
    void save();
    void preview();
    void start(bool oneBatch, bool takeOver);
    void showEnding(const Result<>& result, bool oneBatch);
    void updateCommands();

    Session& m_session;
    QString m_path;
    QPlainTextEdit* m_editor;
    QLabel* m_error;
    QLineEdit* m_confirmation;
    Banners* m_banners;
    JobMonitor* m_monitor;
    QAction *m_save = nullptr, *m_preview = nullptr, *m_start = nullptr, *m_step = nullptr, *m_stop = nullptr;
    JobRun* m_run = nullptr;
    std::vector<Note> m_notes;
    bool m_failed = false;
    Job m_previewing;
    Job m_saving;
};

} // namespace tidemark::ui
