#include "ui/jobs/job_panel.h"

#include "core/settings/folders.h"
#include "ui/common/banners.h"
#include "ui/common/widgets.h"
#include "ui/jobs/job_monitor.h"
#include "ui/session/session.h"

#include <QFileInfo>
#include <QPlainTextEdit>
#include <QRegularExpression>
#include <QTextBlock>

namespace tidemark::ui {

JobPanel::JobPanel(Session& session, QString path, const QString& text)
    : m_session(session), m_path(std::move(path)), m_editor(textPane("jobText")),
      m_error(paragraph({}, Tone::Bad)),
      m_confirmation(lineEdit("jobConfirmation", tr("Production: type the group's name"))),
      m_banners(new Banners), m_monitor(new JobMonitor)
{
    m_editor->setReadOnly(false);
    m_editor->setPlainText(text);
    m_editor->document()->setModified(!QFile::exists(m_path));
    m_error->setObjectName("jobError");
    m_error->setMargin(space(1));
    auto* editing = new QWidget;
    editing->setLayout(column({{m_editor, 1}, m_error}, 0, 0));
    setLayout(column(
        {buildToolbar(), m_banners, {splitter("jobs", Qt::Vertical, editing, m_monitor, space(34)), 1}}, 0,
        0));
    m_confirmation->setVisible(session.profile().safety == Safety::Production);
    connect(m_editor, &QPlainTextEdit::textChanged, this, &JobPanel::validate);
    validate();
}

QWidget* JobPanel::buildToolbar()
{
    m_save = addCommand(this, "saveJob", tr("Save"), QKeySequence::Save, [this] { save(); });
    m_preview = addCommand(this, "previewJob", tr("Preview"), {}, [this] { preview(); });
    m_step = addCommand(this, "stepJob", tr("One batch"), QKeySequence(Qt::Key_F10),
                        [this] { start(true, false); });
    m_stop = addCommand(this, "stopJob", tr("Stop"), Qt::CTRL | Qt::Key_Period, [this] {
        m_run->stop();
        updateCommands();
    });
    m_start = addCommand(this, "startJob", tr("Start"), QKeySequence(Qt::Key_F5), [this] {
        if (!m_run || !m_run->running() || !m_run->gate().open())
            return start(false, false);
        m_run->gate().pause();
        updateCommands();
    });
    auto* title = heading(QFileInfo(m_path).fileName(), 1);
    title->setToolTip(plainTip(m_path));
    return frame("toolbar", row({{title, 1},
                                 m_confirmation,
                                 button(m_save),
                                 button(m_preview),
                                 button(m_step),
                                 button(m_stop),
                                 button(m_start, "primary")},
                                1.2));
}

Result<JobSpec> JobPanel::job() const
{
    auto job = TRY(parseJobFile(m_editor->toPlainText().toStdString()));
    TRY(job.check());
    const auto& profile = m_session.profile();
    if ((!job.profile.empty() && job.profile != profile.name) ||
        (!job.bootstrap.empty() && job.bootstrap != profile.kafka.bootstrap))
        return fail(Error::Kind::Usage, "This job is for {}, and the window is connected to {}",
                    job.profile.empty() ? job.bootstrap : job.profile, profile.title());
    if (!job.store)
        job.store = TRY(profile.onlyStore());
    return job;
}

void JobPanel::validate()
{
    const auto checked = job();
    m_error->setText(checked ? QString() : sentence(split(checked.error().message, '\n').front()));
    m_error->setVisible(!checked);
    static const QRegularExpression linePrefix(R"(^Line (\d+))");
    QList<QTextEdit::ExtraSelection> marks;
    if (const auto match = linePrefix.match(m_error->text()); match.hasMatch()) {
        auto& mark = marks.emplace_back();
        mark.cursor = QTextCursor(m_editor->document()->findBlockByNumber(match.captured(1).toInt() - 1));
        mark.format.setBackground(themeColor("badWash"));
        mark.format.setProperty(QTextFormat::FullWidthSelection, true);
    }
    m_editor->setExtraSelections(marks);
    updateCommands();
}

void JobPanel::save()
{
    const auto text = m_editor->toPlainText();
    static const QRegularExpression password(
        R"(://[^/\s"':@]*:[^/\s"'@]+@|redis+://[^/\s"':@]+@(?!\S*password_env=)|[?&]password=)");
    if (text.contains(password))
        return m_banners->announce(
            {Tone::Bad,
             tr("Not saved, because it holds a password. Name a variable with password_env= instead.")});
    m_saving.start(
        [text, path = QFileInfo(m_path)](const std::stop_token&) -> Result<> {
            TRY(makePrivateFolder(path.absolutePath().toStdString()));
            return saveFile(path.filePath().toStdString(), text.toStdString());
        },
        [this, text](const Result<>& saved) {
            if (!saved)
                return m_banners->announce({Tone::Bad, qt(saved.error().message)});
            m_editor->document()->setModified(m_editor->toPlainText() != text);
            updateCommands();
        });
}

void JobPanel::preview()
{
    m_monitor->showOutput(tr("Reading…"));
    m_previewing.start(
        [job = *job(), connection = m_session.connection()](const std::stop_token& stop) {
            return previewJob(job, connection.until(stop), 10);
        },
        [this](const Result<std::string>& text) {
            m_monitor->showOutput(text ? qt(cutUtf8(*text, 32 * 1024)) : sentence(text.error().message));
        });
}

void JobPanel::start(bool oneBatch, bool takeOver)
{
    const auto spec = job();
    if (spec && (!m_run || !m_run->running())) {
        RunOptions options{.takeOver = takeOver,
                           .observe = m_session.guardTime(),
                           .confirmed{m_confirmation->text().toStdString()}};
        options.gate->pause();
        m_failed = false;
        m_notes.clear();
        m_banners->setNotices("announced", {});
        m_monitor->clear();
        m_monitor->setCurrentIndex(0);
        delete std::exchange(m_run, new JobRun(*spec, m_session.connection(), options, this));
        connect(m_run, &JobRun::ended, this,
                [this, oneBatch](const Result<>& result) { showEnding(result, oneBatch); });
        connect(m_run, &JobRun::reported, this, [this](const JobRun::Reports& reports) {
            m_monitor->add(reports);
            // The first note is the guarantee, and stays.
            for (const auto& note : reports.notes) {
                if (m_notes.size() > 1 && (!m_notes.back().gap || m_notes.size() > 20))
                    m_notes.pop_back();
                m_notes.push_back(note);
            }
            if (reports.notes.empty() && !reports.batches.empty() && m_notes.size() > 1 &&
                !m_notes.back().gap)
                m_notes.pop_back();
            std::vector<Notice> notices;
            notices.reserve(m_notes.size());
            for (const auto& note : m_notes)
                notices.push_back({note.gap ? Tone::Warning : Tone::Accent, qt(note.text)});
            m_banners->setNotices("notes", std::move(notices));
            updateCommands();
        });
    }
    if (m_run)
        oneBatch ? m_run->gate().step() : m_run->gate().resume();
    updateCommands();
}

void JobPanel::showEnding(const Result<>& result, bool oneBatch)
{
    m_failed = !result && result.error().kind != Error::Kind::Cancelled;
    if (m_failed && result.error().kind == Error::Kind::Moved)
        m_banners->announce({Tone::Warning, sentence(result.error().message), tr("Take over"),
                             [this, oneBatch] { start(oneBatch, true); }});
    else if (m_failed)
        m_banners->announce({Tone::Bad, sentence(result.error().message)});
    if (m_failed && result.error().message.contains("--confirm"))
        m_confirmation->show();
    updateCommands();
}

QString JobPanel::unfinishedWork() const
{
    const auto name = QFileInfo(m_path).completeBaseName();
    if (m_run && m_run->running())
        return tr("The job %1 will stop. Its next run goes on from its last commit.").arg(name);
    const auto* text = m_editor->document();
    return text->isModified() && text->isUndoAvailable()
               ? tr("Your changes to the job %1 will be lost.").arg(name)
               : QString();
}

TableCell JobPanel::status() const
{
    if (!m_run || !m_run->running())
        return m_failed ? TableCell{.text = tr("Failed"), .tone = Tone::Bad, .pill = true}
                        : TableCell{m_editor->document()->isModified() ? tr("Not saved")
                                    : m_run                            ? tr("Stopped")
                                                                       : QString(),
                                    Tone::Muted};
    const bool working = m_run->gate().open() && !m_run->stopping();
    return {.text = working             ? tr("Running")
                    : m_run->stopping() ? tr("Stopping")
                                        : tr("Paused"),
            .tone = working ? Tone::Good : Tone::Warning,
            .pill = true};
}

void JobPanel::updateCommands()
{
    const bool running = m_run && m_run->running(),
               usable = m_error->text().isEmpty() && !(m_run && m_run->stopping());
    m_editor->setReadOnly(running);
    m_save->setEnabled(m_editor->document()->isModified());
    m_preview->setEnabled(usable);
    m_step->setEnabled(usable);
    m_start->setEnabled(usable);
    m_start->setText(!running ? tr("Start") : m_run->gate().open() ? tr("Pause") : tr("Resume"));
    m_stop->setEnabled(running && usable);
    emit statusChanged();
}

} // namespace tidemark::ui
