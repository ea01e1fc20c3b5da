#pragma once

#include "core/records/query.h"
#include "ui/common/job.h"
#include "ui/topics/topics_outline.h"

#include <QWidget>

class QCheckBox;
class QLabel;
class QLineEdit;

namespace tidemark::ui {

class Banners;
class OutlineView;
class Placeholder;
class Session;

/// Reads every topic's watermarks, so it does so only while it is on screen.
class TopicsPage : public QWidget {
    Q_OBJECT
public:
    explicit TopicsPage(Session& session);

signals:
    /// A row of the Offsets page.
    void offsetsRequested(NodeId id);
    void recordsRequested(const tidemark::Span& span);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void load();
    void rebuild();
    void showPlaceholder();
    void showReaders();

    Session& m_session;
    QLineEdit* m_filter;
    QCheckBox* m_internal;
    Banners* m_banners;
    OutlineView* m_view;
    Placeholder* m_placeholder;
    OutlineView* m_readers;
    Placeholder* m_readersPlaceholder;
    std::shared_ptr<const TopicsOverview> m_overview;
    std::optional<Error> m_failure;
    std::shared_ptr<const TopicsOutline> m_outline;
    Job m_loading;
    Job m_building;
};

} // namespace tidemark::ui
