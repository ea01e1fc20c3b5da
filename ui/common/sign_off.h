#pragma once

#include "core/settings/connection.h"

#include <QWidget>

class QFormLayout;
class QLineEdit;

namespace tidemark::ui {

/// What every write asks of a person: why, and on production the names of what it changes.
class SignOff : public QWidget {
    Q_OBJECT
public:
    SignOff();

    void ask(const Policy& policy, const std::set<std::string>& names);
    const std::set<std::string>& names() const { return m_names; }
    bool permitted() const;
    std::string reason() const;
    std::vector<std::string> confirmed() const;

signals:
    void changed();

private:
    QFormLayout* m_form;
    QLineEdit* m_reason;
    QLineEdit* m_confirmation;
    Policy m_policy{Safety::ReadOnly};
    std::set<std::string> m_names;
};

} // namespace tidemark::ui
