#pragma once

#include "core/records/query.h"
#include "ui/common/job.h"
#include "ui/outline/outline.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;

namespace tidemark::ui {

class Banners;
class OffsetDetail;
class OffsetsActions;
class OffsetsView;
class Placeholder;
class Session;

class OffsetsPage : public QWidget {
    Q_OBJECT
public:
    explicit OffsetsPage(Session& session);

    /// Clears the filters and selects a row, once it is there.
    void showNode(NodeId id);
    void exportTo(const QString& path);
    /// Of the selected row's group.
    void saveReport(const QString& path);

signals:
    void editConnectionRequested();
    void recordsRequested(const tidemark::Span& span);

private:
    QWidget* buildToolbar();
    void clearFilters();
    void rebuild();
    void showTroubles();
    void showSummary();
    void showPlaceholder();
    void showDetail();

    Session& m_session;
    QLineEdit* m_filter;
    QComboBox* m_store;
    QCheckBox* m_onlyProblems;
    Banners* m_banners;
    OffsetsView* m_view;
    Placeholder* m_placeholder;
    OffsetsActions* m_actions;
    OffsetDetail* m_detail;
    QLabel* m_summary;
    QAction* m_report = nullptr;
    Job m_building;
    Job m_exporting;
    Job m_reporting;
    std::optional<NodeId> m_wanted;
};

} // namespace tidemark::ui
