#pragma once

#include "core/edit/apply.h"
#include "ui/common/job.h"

#include <QDialog>
#include <QTimer>

class QLabel;
class QPushButton;

namespace tidemark::ui {

class Banners;
class ConsentForm;
class EditForm;
class OutlineView;
class Placeholder;
class Session;

/// Previews an edit as its form changes, and applies exactly the numbers on screen.
class EditDialog : public QDialog {
    Q_OBJECT
public:
    /// Opens over `parent`, and deletes itself when it closes.
    static EditDialog* launch(Session& session, const EditRequest& request, QWidget* parent);
    EditDialog(Session& session, const EditRequest& request, QWidget* parent);
    ~EditDialog() override { releaseInBackground(std::move(m_preview)); }

    /// While a write is under way, this asks it to stop, and the dialog stays to show the outcome.
    void reject() override;

private:
    enum class Phase { Previewing, Ready, Waiting, Applying, Done };

    QLayout* buildButtons();
    void setPhase(Phase phase, const QString& status = {});
    void preview();
    void showPreview(Result<Preview> preview);
    void showRows(std::shared_ptr<const Applied> applied);
    void waitThenApply();
    void apply(Millis observe);
    void showOutcome(const Result<Applied>& applied, const std::string& saved = {});
    bool sourceIsMoving() const;
    bool savesSkipped() const;
    void saveAs(const QString& path, bool csv);

    Session& m_session;
    Phase m_phase = Phase::Previewing;
    EditForm* m_form;
    OutlineView* m_table;
    Placeholder* m_placeholder;
    QLabel* m_scope;
    QLabel* m_effect;
    Banners* m_banners;
    ConsentForm* m_consent;
    QLabel* m_status;
    QPushButton* m_share = nullptr;
    QPushButton* m_close = nullptr;
    QPushButton* m_whenStopped = nullptr;
    QPushButton* m_apply = nullptr;
    QPushButton* m_undo = nullptr;
    std::shared_ptr<const Preview> m_preview;
    std::int64_t m_journalId = 0;
    QTimer m_typingPause;
    Job m_planning;
    Job m_writing;
    Job m_saving;
    std::stop_source m_stopWriting; ///< Apart from the job's own, which would drop the outcome.
};

} // namespace tidemark::ui
