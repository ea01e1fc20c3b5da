#include "ui/records/write_dialog.h"

#include "ui/common/banners.h"
#include "ui/common/sign_off.h"
#include "ui/common/widgets.h"

#include <QApplication>
#include <QClipboard>
#include <QPointer>

namespace tidemark::ui {

WriteDialog::WriteDialog(const QString& title, const QString& verb, QWidget* parent)
    : QDialog(parent), m_form(new QWidget), m_fields(form()), m_signOff(new SignOff), m_summary(paragraph()),
      m_banners(new Banners(0, false)), m_copy(button(tr("Copy as a command"), "copyWriteCommand")),
      m_close(button(tr("Cancel"), "closeWrite")), m_write(button('&' + verb, "writeRecords", "primary"))
{
    setWindowTitle(title);
    setAttribute(Qt::WA_DeleteOnClose);
    m_summary->setObjectName("writeSummary");
    m_summary->setAlignment(Qt::AlignTop);
    m_form->setLayout(column({m_fields, {frame("card", column({m_summary}, 1.4)), 1}, m_signOff}, 0, 1.3));
    setLayout(column({heading(title, 1.3), {m_form, 1}, m_banners, row({m_copy, stretch, m_close, m_write})},
                     2, 1.3));
    resize(space(96), space(56));

    m_typingPause.setSingleShot(true);
    connect(&m_typingPause, &QTimer::timeout, this, &WriteDialog::preview);
    connect(m_signOff, &SignOff::changed, this, &WriteDialog::enableButtons);
    connect(m_close, &QPushButton::clicked, this, &WriteDialog::reject);
    connect(m_write, &QPushButton::clicked, this, &WriteDialog::write);
}

void WriteDialog::launch(std::function<Result<Plan>()> planner, std::function<std::string()> command)
{
    m_planner = std::move(planner);
    m_copy->setVisible(bool(command));
    connect(m_copy, &QPushButton::clicked, this,
            [command = std::move(command)] { QApplication::clipboard()->setText(qt(command())); });
    preview();
    open();
    if (auto* first = m_fields->itemAt(0, QFormLayout::FieldRole); first && first->widget())
        first->widget()->setFocus();
}

void WriteDialog::fieldsChanged()
{
    m_planning.cancel();
    releaseInBackground(std::move(m_planned));
    enableButtons();
    m_typingPause.start(300ms);
}

void WriteDialog::enableButtons()
{
    m_write->setEnabled(m_planned && !m_writing.running() && m_signOff->permitted());
    m_copy->setEnabled(m_planned != nullptr);
    m_form->setEnabled(!m_writing.running());
    m_close->setText(m_writing.running() ? tr("Stop") : tr("Close"));
}

void WriteDialog::preview()
{
    const auto plan = m_planner();
    setText(m_summary, plan ? tr("Planning…") : sentence(plan.error().message), Tone::Muted);
    enableButtons();
    if (!plan)
        return;
    m_planning.start(*plan, [this](const Result<Planned>& planned) {
        if (!planned)
            return setText(m_summary, sentence(planned.error().message), Tone::Bad);
        m_planned = std::make_shared<const Planned>(*planned);
        auto sentences = planned->sentences;
        const auto& policy = planned->destination.policy;
        if (policy.safety == Safety::ReadOnly)
            sentences.push_back(policy.permit({}, {}).error().message + ".");
        setText(m_summary, qt(fmt::to_string(fmt::join(sentences, "\n\n"))), Tone::Plain);
        m_signOff->ask(policy, {planned->destination.topic});
        enableButtons();
    });
}

void WriteDialog::write()
{
    const auto show = [dialog = QPointer(this)](const QString& text) {
        runOnGuiThread([=] {
            if (dialog && dialog->m_writing.running())
                dialog->m_banners->announce({Tone::Accent, text});
        });
    };
    m_stopWriting = {};
    m_writing.start(
        [write = m_planned->write, consent = Consent{m_signOff->reason(), m_signOff->confirmed()},
         stop = m_stopWriting.get_token(), show](const std::stop_token&) {
            return write(stop, consent,
                         {.onProgress = [&](const ScanProgress& progress) { show(qt(progress.text())); }});
        },
        [this](const Result<Note>& written) {
            m_banners->announce(written ? Notice{written->gap ? Tone::Warning : Tone::Good, qt(written->text)}
                                        : Notice{Tone::Bad, sentence(written.error().message)});
            // One more click must not write the same records again.
            releaseInBackground(std::move(m_planned));
            enableButtons();
            m_close->setFocus();
        });
    show(tr("Writing…"));
    enableButtons();
}

void WriteDialog::reject()
{
    if (m_writing.running())
        m_stopWriting.request_stop();
    else
        QDialog::reject();
}

} // namespace tidemark::ui
