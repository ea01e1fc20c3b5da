#include "ui/common/sign_off.h"

#include "ui/common/widgets.h"

namespace tidemark::ui {

SignOff::SignOff()
    : m_form(form()), m_reason(lineEdit("reason", tr("For the journal; optional"))),
      m_confirmation(lineEdit("confirmation"))
{
    m_form->addRow(tr("Reaso&n"), m_reason);
    m_form->addRow(label(tr("Production"), Tone::Bad), m_confirmation);
    m_form->setRowVisible(m_confirmation, false);
    setLayout(column({m_form}));
    connect(m_confirmation, &QLineEdit::textChanged, this, &SignOff::changed);
}

void SignOff::ask(const Policy& policy, const std::set<std::string>& names)
{
    m_policy = policy;
    m_names = names;
    m_form->setRowVisible(m_confirmation, policy.safety == Safety::Production);
    m_confirmation->setPlaceholderText(
        tr("Type %1 to confirm").arg(qt(someOf({names.begin(), names.end()}, 20))));
}

bool SignOff::permitted() const
{
    return m_policy.permit(m_names, confirmed()).has_value();
}

std::string SignOff::reason() const
{
    return m_reason->text().toStdString();
}

std::vector<std::string> SignOff::confirmed() const
{
    std::vector names{m_confirmation->text().toStdString()};
    for (const auto& name : m_confirmation->text().split(','))
        names.push_back(name.trimmed().toStdString());
    return names;
}

} // namespace tidemark::ui
