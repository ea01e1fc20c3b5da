#pragma once

#include "core/edit/apply.h"

#include <QWidget>

class QCheckBox;
class QLabel;

namespace tidemark::ui {

class SignOff;

/// What a person must say before offsets are written: that the job is stopped, and the sign-off.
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
    QLabel* m_advice;
    QCheckBox* m_stopped;
    SignOff* m_signOff;
};

} // namespace tidemark::ui
