#include "ui/edit/consent_form.h"

#include "ui/common/sign_off.h"
#include "ui/common/widgets.h"

#include <QCheckBox>

namespace tidemark::ui {

ConsentForm::ConsentForm()
    : m_advice(paragraph({}, Tone::Muted)), m_stopped(new QCheckBox(tr("The job is &stopped"))),
      m_signOff(new SignOff)
{
    m_stopped->setObjectName("jobStopped");
    m_advice->setObjectName("advice");
    setLayout(column({m_advice, m_stopped, m_signOff}));
    m_advice->hide();
    m_stopped->hide();
    connect(m_stopped, &QCheckBox::toggled, this, &ConsentForm::changed);
    connect(m_signOff, &SignOff::changed, this, &ConsentForm::changed);
}

void ConsentForm::ask(const Preview& preview, const QString& history, bool justMoved)
{
    const auto names = preview.plan.namesToConfirm();
    if (names != m_signOff->names())
        doubtStopped();
    m_signOff->ask(preview.policy, names);
    const bool unknowable = preview.members.empty() && preview.policy.safety != Safety::ReadOnly;
    if (justMoved)
        setText(m_advice,
                history + tr(" Unless that was your own edit, the job is running and would overwrite this "
                             "one. Stop it first."),
                Tone::Warning);
    else
        setText(m_advice, (history + ' ' + qt(cannotTellAdvice(preview.plan.store))).trimmed(), Tone::Muted);
    m_advice->setVisible(unknowable);
    m_stopped->setVisible(unknowable);
}

void ConsentForm::doubtStopped()
{
    m_stopped->setChecked(false);
}

bool ConsentForm::permitted() const
{
    return m_signOff->permitted();
}

bool ConsentForm::saysStopped() const
{
    return m_stopped->isChecked();
}

ApplyOptions ConsentForm::options() const
{
    return {.reason = m_signOff->reason(), .confirmed = m_signOff->confirmed()};
}

} // namespace tidemark::ui
