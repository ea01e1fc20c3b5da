#pragma once

#include "core/edit/apply.h"

#include <QWidget>

class QCheckBox;
class QFormLayout;
class QLabel;
class QLineEdit;

namespace tidemark::ui {

/// What a person must say before a write: why, that the job is stopped, and on production its name.
class ConsentForm : public QWidget {
    Q_OBJECT
public:
    ConsentForm();

    /// `history` is what the window has seen of the offsets moving.
    void ask(const Preview& preview, const QString& history, bool justMoved);
    void doubtStopped();
    bool permitted() const;
    bool saysStopped() const;
    ApplyOptions options() const;

signals:
    void changed();

private:
    QFormLayout* m_form;
    QLabel* m_advice;
    QCheckBox* m_stopped;
    QLineEdit* m_reason;
    QLineEdit* m_confirmation;
    Policy m_policy{Safety::ReadOnly};
    std::set<std::string> m_names;
};

} // namespace tidemark::ui
