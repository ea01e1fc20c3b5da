#pragma once

#include "core/diagnosis/diagnosis.h"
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
    void importProperties(const QString& path);
    void showStatus(const QString& text, Tone tone);
    void showFindings(std::span<const Finding> findings);

private:
    /// A row that only some kinds of security need. Its fields' properties count only then.
    struct Row {
        QLayout* layout;
        std::function<bool()> applies;
    };

    QLineEdit* propertyField(const char* property, const char* objectName, const QString& placeholder);
    void addSecurityRows();
    void load(const Profile& profile);
    void showRelevantRows();

    Profile m_original;
    QFormLayout* m_form;
    QLineEdit* m_name;
    QLineEdit* m_bootstrap;
    QLineEdit* m_jumpHost;
    QComboBox* m_safety;
    QComboBox* m_protocol;
    QComboBox* m_mechanism;
    QLineEdit* m_passwordEnv;
    QLineEdit* m_tokenCommand;
    QLineEdit* m_registry;
    QLineEdit* m_registryCa;
    QPlainTextEdit* m_properties;
    ByName<QLineEdit*> m_propertyFields;
    std::vector<Row> m_rows;
    Properties m_unshown; ///< Secrets and certificates that have no field.
    QLabel* m_passed;
    QLabel* m_status;
};

} // namespace tidemark::ui
