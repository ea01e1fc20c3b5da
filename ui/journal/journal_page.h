#pragma once

#include "core/journal/journal.h"
#include "ui/common/job.h"

#include <QWidget>

class QLineEdit;

namespace tidemark::ui {

class FactList;
class OutlineView;
class Placeholder;
class Session;

/// This cluster's edits, newest first, from the window and the CLI alike.
class JournalPage : public QWidget {
    Q_OBJECT
public:
    explicit JournalPage(Session& session);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void load();
    void settle();
    void showEntries();
    void showSelected();
    const JournalEntry* selected() const;

    Session& m_session;
    QLineEdit* m_filter;
    OutlineView* m_entries;
    Placeholder* m_placeholder;
    OutlineView* m_rows;
    FactList* m_facts;
    QWidget* m_detail;
    QAction* m_undo;
    std::vector<JournalEntry> m_loaded;
    std::vector<JournalEntry> m_shown;
    std::int64_t m_rowsOf = 0;
    Job m_loading;
    Job m_loadingRows;
    Job m_settling;
};

} // namespace tidemark::ui
