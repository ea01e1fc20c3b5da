#pragma once

#include "core/settings/profile.h"
#include "ui/common/theme.h"

#include <QFrame>

class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;
class QPlainTextEdit;

namespace tidemark::ui {

/// A connection's name, brokers, security and safety.
class KafkaForm : public QFrame {
    Q_OBJECT
public:
    explicit KafkaForm(const Profile& profile);

    /// The profile that was given, with what the fields now say.
    Result<Profile> profile() const;
    void showStatus(const QString& text, Tone tone);

private:
    void showRelevantRows();

    Profile m_original;
    QFormLayout* m_form;
    QLineEdit* m_name;
    QLineEdit* m_bootstrap;
    QComboBox* m_safety;
    QComboBox* m_protocol;
    QComboBox* m_mechanism;
    QLineEdit* m_user;
    QLineEdit* m_password;
    QLineEdit* m_passwordEnv;
    QLayout* m_login;
    QLineEdit* m_caFile;
    QLineEdit* m_registry;
    QPlainTextEdit* m_properties;
    Properties m_hiddenSecrets; ///< Secret properties that have no field: kept, never shown.
    QLabel* m_status;
};

} // namespace tidemark::ui
