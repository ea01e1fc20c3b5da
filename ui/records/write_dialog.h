#pragma once

#include "core/records/scan.h"
#include "core/replay/delivery.h"
#include "ui/common/job.h"

#include <QDialog>
#include <QTimer>

class QFormLayout;
class QLabel;
class QPushButton;

namespace tidemark::ui {

class Banners;
class SignOff;

/// Previews a write of records as its fields change, and then carries it out.
class WriteDialog : public QDialog {
    Q_OBJECT
public:
    struct Consent {
        std::string reason;
        std::vector<std::string> confirmed;
    };
    /// Gives a sentence about what was written.
    using Write = std::function<Result<Note>(const std::stop_token&, const Consent&, const ScanListener&)>;
    struct Planned {
        std::vector<std::string> sentences;
        Destination destination;
        Write write;
    };
    /// Runs in the background.
    using Plan = std::function<Result<Planned>(const std::stop_token&)>;

    WriteDialog(const QString& title, const QString& verb, QWidget* parent);
    ~WriteDialog() override { releaseInBackground(std::move(m_planned)); }

    QFormLayout* fields() const { return m_fields; }
    /// `planner` reads the fields, on the GUI thread. `command` may be empty.
    void launch(std::function<Result<Plan>()> planner, std::function<std::string()> command);
    void fieldsChanged();
    /// While records are being written, this stops that, and the dialog stays to say how far it got.
    void reject() override;

private:
    void preview();
    void write();
    void enableButtons();

    QWidget* m_form;
    QFormLayout* m_fields;
    SignOff* m_signOff;
    QLabel* m_summary;
    Banners* m_banners;
    QPushButton *m_copy, *m_close, *m_write;
    std::function<Result<Plan>()> m_planner;
    std::shared_ptr<const Planned> m_planned;
    QTimer m_typingPause;
    std::stop_source m_stopWriting;
    Job m_planning;
    Job m_writing;
};

} // namespace tidemark::ui
