#include "ui/edit/consent_form.h"

#include "ui/common/widgets.h"

#include <QCheckBox>

namespace tidemark::ui {

ConsentForm::ConsentForm()
    : m_form(form()), m_advice(paragraph({}, Tone::Muted)),
      m_stopped(new QCheckBox(tr("The job is &stopped"))),
      m_reason(lineEdit("reason", tr("For the journal; optional"))), m_confirmation(lineEdit("confirmation"))
{
    m_stopped->setObjectName("jobStopped");
    m_advice->setObjectName("advice");
    m_form->addRow(tr("&Reason"), m_reason);
    m_form->addRow(label(tr("Production"), Tone::Bad), m_confirmation);
    m_form->setRowVisible(m_confirmation, false);
    setLayout(column({m_advice, m_stopped, m_form}));
    m_advice->hide();
    m_stopped->hide();
    connect(m_stopped, &QCheckBox::toggled, this, &ConsentForm::changed);
    connect(m_confirmation, &QLineEdit::textChanged, this, &ConsentForm::changed);
}

void ConsentForm::ask(const Preview& preview, const QString& history, bool justMoved)
{
    m_policy = preview.policy;
    if (std::exchange(m_names, preview.plan.namesToConfirm()) != m_names)
        m_stopped->setChecked(false);
    const bool unknowable = preview.members.empty() && m_policy.safety != Safety::ReadOnly;
    if (justMoved)
        setText(m_advice,
                history + tr(" Unless that was your own edit, the job is running and would overwrite this "
                             "one. Stop it first."),
                Tone::Warning);
    else
        setText(m_advice, (history + ' ' + qt(cannotTellAdvice(preview.plan.store))).trimmed(), Tone::Muted);
    m_advice->setVisible(unknowable);
    m_stopped->setVisible(unknowable);
    m_form->setRowVisible(m_confirmation, m_policy.safety == Safety::Production);
    m_confirmation->setPlaceholderText(
        tr("Type %1 to confirm").arg(qt(someOf({m_names.begin(), m_names.end()}, 20))));
}

void ConsentForm::doubtStopped()
{
    m_stopped->setChecked(false);
}

bool ConsentForm::permitted() const
{
    return m_policy.permit(m_names, options().confirmed).has_value();
}

bool ConsentForm::saysStopped() const
{
    return m_stopped->isChecked();
}

ApplyOptions ConsentForm::options() const
{
    ApplyOptions options{.reason = m_reason->text().toStdString(),
                         .confirmed{m_confirmation->text().toStdString()}};
    for (const auto& name : m_confirmation->text().split(','))
        options.confirmed.push_back(name.trimmed().toStdString());
    return options;
}

} // namespace tidemark::ui
