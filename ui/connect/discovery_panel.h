#pragma once

#include "core/discovery/discovery.h"
#include "core/settings/profile.h"
#include "ui/common/job.h"

#include <QFrame>
#include <QTimer>

class QBoxLayout;
class QLabel;
class QPushButton;

namespace tidemark::ui {

/// Looks through one server, and lists the layouts that it finds.
class DiscoveryPanel : public QFrame {
    Q_OBJECT
public:
    explicit DiscoveryPanel(std::function<bool(const StoreSpec&)> inUse);

    /// Shows the error of either argument.
    void start(const Result<StoreSpec>& address, const Result<Profile>& kafka, Millis timeout);

signals:
    void answered();
    void chosen(const tidemark::StoreSpec& spec, bool first);

private:
    void showResult(const Result<Discovery>& found);
    QWidget* rowFor(const Proposal& proposal);

    std::function<bool(const StoreSpec&)> m_inUse;
    QLabel* m_status;
    QPushButton* m_close;
    QBoxLayout* m_rows;
    bool m_anyChosen = false;
    QTimer m_tick;
    Job m_looking;
};

} // namespace tidemark::ui
