#pragma once

#include "core/edit/request.h"
#include "core/records/query.h"
#include "ui/common/banners.h"
#include "ui/common/job.h"

#include <QObject>

class QAction;
class QLineEdit;

namespace tidemark::ui {

class OffsetsView;
class Session;

/// The commands that act on the selected offsets. Each write opens the edit dialog.
class OffsetsActions : public QObject {
    Q_OBJECT
public:
    OffsetsActions(Session& session, OffsetsView& view, QWidget& page);

    QAction* reset() const { return m_reset; }
    QAction* records() const { return m_records; }
    QAction* skip() const { return m_skip; }
    /// The less common ones, for a menu.
    const QList<QAction*>& others() const { return m_others; }

signals:
    void recordsRequested(const tidemark::Span& span);
    void noticed(const tidemark::ui::Notice& notice);

private:
    void enableForSelection();
    Result<EditRequest> selection() const;
    void launch(decltype(EditRequest::action) action);
    void copyForSpark();
    void showRecords();
    void typeOffset();
    void toggleMirror();

    Session& m_session;
    OffsetsView& m_view;
    QWidget& m_page;
    QAction *m_records, *m_reset, *m_skip, *m_type, *m_fill, *m_copy, *m_delete, *m_compare, *m_forSpark,
        *m_mirror;
    QList<QAction*> m_others;
    Job m_saving;
};

} // namespace tidemark::ui
