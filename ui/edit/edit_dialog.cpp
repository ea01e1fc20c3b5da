#include "ui/edit/edit_dialog.h"

#include "core/edit/edit_report.h"
#include "core/edit/guard.h"
#include "core/edit/offsets_file.h"
#include "core/edit/plan_file.h"
#include "core/edit/skipped_records.h"
#include "ui/common/banners.h"
#include "ui/common/files.h"
#include "ui/common/placeholder.h"
#include "ui/common/widgets.h"
#include "ui/edit/consent_form.h"
#include "ui/edit/edit_form.h"
#include "ui/edit/edit_wording.h"
#include "ui/edit/plan_outline.h"
#include "ui/outline/outline_view.h"
#include "ui/session/session.h"

#include <QApplication>
#include <QClipboard>
#include <QMenu>

namespace tidemark::ui {

EditDialog* EditDialog::launch(Session& session, const EditRequest& request, QWidget* parent)
{
    auto* dialog = new EditDialog(session, request, parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->open();
    return dialog;
}

EditDialog::EditDialog(Session& session, const EditRequest& request, QWidget* parent)
    : QDialog(parent), m_session(session), m_form(new EditForm(request, session.profile())),
      m_table(new OutlineView("planTable", PlanOutline::columns())), m_placeholder(new Placeholder(m_table)),
      m_scope(paragraph(scopeOf(request, session.profile()), Tone::Muted)), m_effect(paragraph()),
      m_banners(new Banners(0, false)), m_consent(new ConsentForm), m_status(paragraph())
{
    setWindowTitle(titleOf(request));
    m_effect->setObjectName("effect");
    m_status->setObjectName("editStatus");
    m_scope->setObjectName("editScope");
    setLayout(column({column({heading(windowTitle(), 1.3), m_scope}, 0, 0.3),
                      m_form,
                      {frame("card", column({m_placeholder}, 0.3)), 1},
                      m_effect,
                      m_banners,
                      m_consent,
                      buildButtons()},
                     2, 1.3));
    resize(std::min(space(164), parent->window()->width() - space(4)),
           std::min(space(80), parent->window()->height() - space(4)));

    m_typingPause.setSingleShot(true);
    m_typingPause.setInterval(250ms);
    connect(&m_typingPause, &QTimer::timeout, this, &EditDialog::preview);
    connect(m_form, &EditForm::changed, this, [this] {
        m_planning.cancel();
        m_banners->setNotices("announced", {});
        setPhase(Phase::Previewing);
        m_typingPause.start();
    });
    connect(m_consent, &ConsentForm::changed, this, [this] { setPhase(m_phase, m_status->text()); });
    m_placeholder->showMessage(tr("Planning…"), tr("Nothing is written until you apply."));
    preview();
    m_form->setFocus();
}

QLayout* EditDialog::buildButtons()
{
    m_share = button(tr("&Copy or save"), "share", "menu");
    auto* menu = new QMenu(m_share);
    m_share->setMenu(menu);
    addCommand(menu, "copyCommand", tr("Copy as a command"), {}, [this] {
        if (const auto request = m_form->request()) {
            QApplication::clipboard()->setText(qt(commandFor(*request, m_session.profile())));
            m_status->setText(tr("Copied. It is a dry run until you add --execute."));
        }
    });
    addCommand(menu, "savePlan", tr("Save the plan…"), {}, [this] {
        askWhereToSave(this, "plan", {tr("Plan (*.json)")},
                       [this](const QString& path) { saveAs(path, false); });
    });
    addCommand(menu, "saveCsv", tr("Save as Apache's CSV…"), {}, [this] {
        askWhereToSave(this, "offsets", {tr("CSV (*.csv)")},
                       [this](const QString& path) { saveAs(path, true); });
    });

    m_close = button(tr("Cancel"), "closeEdit");
    m_whenStopped = button(tr("Apply &once stopped"), "applyWhenStopped");
    m_apply = button(tr("&Apply"), "apply", "primary");
    m_undo = button(tr("&Undo…"), "undoNow");
    connect(m_close, &QPushButton::clicked, this, &EditDialog::reject);
    connect(m_whenStopped, &QPushButton::clicked, this, &EditDialog::waitThenApply);
    connect(m_apply, &QPushButton::clicked, this, [this] {
        apply(std::max(0ms, m_session.guardTime() - m_session.activityOf(m_preview->plan).quiet));
    });
    connect(m_undo, &QPushButton::clicked, this, [this] {
        accept();
        launch(m_session, {UndoRequest{m_journalId}}, parentWidget());
    });
    return row({m_share, {m_status, 1}, m_undo, m_close, m_whenStopped, m_apply});
}

void EditDialog::setPhase(Phase phase, const QString& status)
{
    m_phase = phase;
    const bool editable = phase == Phase::Previewing || phase == Phase::Ready, done = phase == Phase::Done;
    const bool permitted = phase == Phase::Ready && m_preview && m_consent->permitted();
    if (!editable) // whatever has the focus is about to be disabled
        m_close->setFocus();
    m_form->setEnabled(editable);
    m_consent->setEnabled(editable);
    m_consent->setVisible(!done);
    m_share->setEnabled(phase != Phase::Previewing && m_preview);
    m_apply->setEnabled(permitted && m_preview->members.empty() && m_consent->saysStopped());
    m_whenStopped->setEnabled(permitted);
    m_apply->setVisible(!done);
    m_whenStopped->setVisible(!done);
    m_undo->setVisible(done && m_journalId > 0);
    m_close->setText(done ? tr("Close") : editable ? tr("Cancel") : tr("Stop waiting"));
    setText(m_status, status, Tone::Muted);
}

void EditDialog::preview()
{
    const auto request = m_form->request();
    if (!request)
        return showPreview(std::unexpected(request.error()));
    setPhase(Phase::Previewing, tr("Planning…"));
    m_planning.start(
        [request = *request, connection = m_session.connection()](const std::stop_token& stop) {
            return previewEdit(request, connection.until(stop));
        },
        [this](Result<Preview> preview) { showPreview(std::move(preview)); });
}

void EditDialog::showPreview(Result<Preview> preview)
{
    releaseInBackground(
        std::exchange(m_preview, preview ? std::make_shared<const Preview>(std::move(*preview)) : nullptr));
    m_banners->setNotices("plan",
                          m_preview ? noticesOf(*m_preview, sourceIsMoving()) : std::vector<Notice>());
    m_effect->setText(m_preview ? sentence(m_preview->plan.action + "; " + m_preview->plan.effect()) +
                                      (savesSkipped() ? tr(" They are saved to a file first.") : QString())
                                : QString());
    if (m_preview) {
        const auto activity = m_session.activityOf(m_preview->plan);
        m_consent->ask(*m_preview, historyOf(activity), m_session.justMoved(activity));
        if (const auto request = m_form->request(); request && request->scopes.empty())
            m_scope->setText(scopeOf(*request, m_session.profile(), &m_preview->plan));
        showRows(nullptr);
    } else if (const auto& error = preview.error(); error.message.empty()) {
        m_placeholder->showMessage(tr("Say where to"), tr("The preview appears as you type."));
    } else if (error.kind == Error::Kind::Moved &&
               std::holds_alternative<UndoRequest>(m_form->request()->action)) {
        m_placeholder->showMessage(tr("The offsets have moved"), sentence(error.message),
                                   tr("Preview a rewind"), [this] {
                                       m_form->allowRewind();
                                       m_close->setFocus();
                                   });
        m_placeholder->focusAction();
    } else if (error.kind == Error::Kind::Usage) {
        m_placeholder->showMessage(tr("No preview yet"), sentence(error.message));
    } else {
        m_placeholder->showMessage(tr("Cannot plan this edit"), sentence(error.message), tr("Try again"),
                                   [this] { this->preview(); });
    }
    setPhase(Phase::Ready);
}

void EditDialog::showRows(std::shared_ptr<const Applied> applied)
{
    const auto outline = std::make_shared<const PlanOutline>(m_preview, std::move(applied));
    for (int column = 0; column <= PlanOutline::NoteColumn; ++column)
        m_table->setColumnHidden(column, !outline->uses(static_cast<PlanOutline::Column>(column)));
    m_table->setOutline(outline);
    m_placeholder->showContent();
}

void EditDialog::waitThenApply()
{
    m_banners->setNotices("announced", {});
    setPhase(Phase::Waiting, tr("Waiting for the job to stop, and its offsets to stay still for %1…")
                                 .arg(qt(spoken(m_session.guardTime()))));
    m_planning.start(
        [preview = m_preview, quiet = m_session.guardTime()](const std::stop_token& stop) {
            return waitUntilStopped(preview->plan, preview->connection.until(stop), quiet);
        },
        [this](const Result<>& stopped) {
            if (stopped)
                apply(0s);
            else
                showOutcome(std::unexpected(stopped.error()));
        });
}

void EditDialog::apply(Millis observe)
{
    const bool waited = m_phase == Phase::Waiting;
    m_banners->setNotices("announced", {});
    setPhase(Phase::Applying, observe > 0s
                                  ? tr("Watching the offsets for %1 before writing…").arg(qt(spoken(observe)))
                                  : tr("Writing…"));
    auto options = m_consent->options();
    options.observe = observe;
    m_stopWriting = {};
    m_writing.start(
        [preview = m_preview, options, saves = savesSkipped(),
         stop = m_stopWriting.get_token()](const std::stop_token&) {
            const auto connection = preview->connection.until(stop);
            auto plan = preview->plan;
            const auto write = [&]() -> Result<Applied> {
                if (saves)
                    plan.saved = TRY(saveSkippedRecords(plan, connection, TRY(fileForSkippedRecords(plan))));
                return applyPlan(plan, connection, options);
            };
            auto applied = write();
            return std::pair(std::move(applied), plan.saved);
        },
        [this, waited](const std::pair<Result<Applied>, std::string>& outcome) {
            const auto& [applied, saved] = outcome;
            if (!waited || applied || applied.error().kind != Error::Kind::Moved)
                return showOutcome(applied, saved);
            m_banners->announce(
                {Tone::Warning, tr("The job has stopped, further on than the preview showed. Nothing was "
                                   "written: check these new numbers, and apply.")});
            preview();
        });
}

/// Outside Kafka a running job has no members to show for it.
bool EditDialog::sourceIsMoving() const
{
    const auto request = m_form->request();
    return request && std::holds_alternative<CopyRequest>(request->action) &&
           request->store.kind != StoreKind::Kafka &&
           m_session.justMoved(
               m_session.activityOf(request->store, {request->scopes.front().group.value_or("")}));
}

bool EditDialog::savesSkipped() const
{
    const auto request = m_form->request();
    return request && request->skipsThrough() && m_preview && !m_preview->plan.rows.empty();
}

void EditDialog::showOutcome(const Result<Applied>& applied, const std::string& saved)
{
    if (!applied) {
        const bool moved = applied.error().kind == Error::Kind::Moved;
        m_consent->doubtStopped();
        m_banners->announce({Tone::Bad, sentence(applied.error().message) +
                                            (moved ? tr(" Nothing was written; this is a new preview.")
                                                   : tr(" Nothing was written."))});
        return preview();
    }
    // A copy to another cluster is undone from there.
    const bool here = m_preview->connection.cluster == m_session.connection().cluster;
    m_journalId = applied->status != EditStatus::Failed && here ? applied->journalId : 0;
    auto notices = noticesOf(*applied);
    if (!saved.empty())
        notices.push_back({Tone::Good, qt(saved)});
    m_banners->setNotices("plan", std::move(notices));
    showRows(std::make_shared<const Applied>(*applied));
    setPhase(Phase::Done);
    m_session.refresh();
}

void EditDialog::reject()
{
    if (m_phase == Phase::Applying) {
        m_stopWriting.request_stop();
    } else if (m_phase == Phase::Waiting) {
        preview();
    } else {
        QDialog::reject();
    }
}

void EditDialog::saveAs(const QString& path, bool csv)
{
    if (!m_preview)
        return;
    m_saving.start(
        [preview = m_preview, file = path.toStdString(), csv](const std::stop_token&) {
            const auto& plan = preview->plan;
            return csv ? saveFile(file, formatOffsetsFile(plan, plan.groups().size() > 1))
                       : savePlan(plan, file);
        },
        [this, path](const Result<>& saved) {
            m_banners->announce(saved ? Notice{Tone::Good, tr("Saved %1").arg(path)}
                                      : Notice{Tone::Bad, qt(saved.error().message)});
        });
}

} // namespace tidemark::ui
