#include "ui/connect/kafka_form.h"

#include "core/decode/schema_registry.h"
#include "core/settings/client_properties.h"
#include "ui/common/widgets.h"

#include <QPlainTextEdit>
#include <QRegularExpression>

namespace tidemark::ui {

KafkaForm::KafkaForm(const Profile& profile)
    : m_original(profile), m_form(form()), m_name(lineEdit("profileName", tr("production"))),
      m_bootstrap(lineEdit("bootstrap", "broker1:9092,broker2:9092")),
      m_safety(comboBox("safety", {tr("Normal: edits need a preview"),
                                   tr("Production: edits also need the group's name typed"),
                                   tr("Read-only: nothing is written")})),
      m_protocol(comboBox("protocol", {})),
      m_mechanism(comboBox("mechanism", {"SCRAM-SHA-512", "SCRAM-SHA-256", "PLAIN"})),
      m_user(lineEdit("saslUser", tr("User"))),
      m_password(lineEdit("saslPassword", tr("Password (not saved)"))),
      m_passwordEnv(lineEdit("saslPasswordEnv", tr("or its variable"))),
      m_login(row({m_user, m_password, m_passwordEnv})),
      m_caFile(lineEdit("caFile", tr("A PEM file; the system's authorities if empty"))),
      m_registry(lineEdit("registry", tr("https://host:8081, if records use one"))),
      m_properties(new QPlainTextEdit), m_status(paragraph())
{
    setProperty("role", "card");
    m_protocol->addItem(tr("None"), "PLAINTEXT");
    m_protocol->addItem(tr("TLS"), "SSL");
    m_protocol->addItem(tr("SASL over TLS"), "SASL_SSL");
    m_protocol->addItem(tr("SASL without TLS"), "SASL_PLAINTEXT");
    m_password->setEchoMode(QLineEdit::Password);
    m_properties->setObjectName("properties");
    m_properties->setPlaceholderText(tr("Any other librdkafka property, as name=value, one a line"));
    m_properties->setTabChangesFocus(true);
    m_properties->setFixedHeight(space(7));
    m_status->setObjectName("kafkaStatus");
    m_status->hide();

    m_form->addRow(tr("Name"), m_name);
    m_form->addRow(tr("Brokers"), m_bootstrap);
    m_form->addRow(tr("Safety"), m_safety);
    m_form->addRow(tr("Security"), m_protocol);
    m_form->addRow(tr("Mechanism"), m_mechanism);
    m_form->addRow(tr("Login"), m_login);
    m_form->addRow(tr("CA file"), m_caFile);
    m_form->addRow(tr("Schema registry"), m_registry);
    m_form->addRow(tr("Properties"), m_properties);
    setLayout(column({m_form, m_status}, 1.6));

    auto rest = profile.kafka.properties;
    const auto take = [&](const char* name) {
        const auto node = rest.extract(name);
        return node ? qt(node.mapped()) : QString();
    };
    m_name->setText(qt(profile.name));
    m_bootstrap->setText(qt(profile.kafka.bootstrap));
    m_safety->setCurrentIndex(static_cast<int>(profile.safety));
    m_protocol->setCurrentIndex(std::max(0, m_protocol->findData(take("security.protocol").toUpper())));
    const auto plural = take("sasl.mechanisms"), singular = take("sasl.mechanism");
    if (const auto mechanism = singular.isEmpty() ? plural : singular; !mechanism.isEmpty()) {
        if (m_mechanism->findText(mechanism) < 0)
            m_mechanism->addItem(mechanism);
        m_mechanism->setCurrentText(mechanism);
    }
    m_user->setText(take("sasl.username"));
    m_password->setText(take("sasl.password"));
    m_passwordEnv->setText(qt(profile.passwordEnv));
    m_registry->setText(qt(withoutPassword(profile.registry)));
    m_caFile->setText(take("ssl.ca.location"));
    for (const auto& [name, value] : rest) {
        if (isSecretProperty(name) || value.contains('\n'))
            m_hiddenSecrets[name] = value;
        else
            m_properties->appendPlainText(qt(name) + "=" + qt(value));
    }
    setFocusProxy(profile.lacksKafkaPassword() ? m_password : m_name);

    connect(m_protocol, &QComboBox::currentIndexChanged, this, &KafkaForm::showRelevantRows);
    const auto validate = [this] {
        const auto checked = this->profile();
        showStatus(checked || m_bootstrap->text().isEmpty() ? QString() : qt(checked.error().message),
                   Tone::Bad);
    };
    connect(m_bootstrap, &QLineEdit::textEdited, this, validate);
    connect(m_properties, &QPlainTextEdit::textChanged, this, validate);
    showRelevantRows();
}

void KafkaForm::showRelevantRows()
{
    const auto protocol = m_protocol->currentData().toString();
    m_form->setRowVisible(m_mechanism, protocol.startsWith("SASL"));
    m_form->setRowVisible(m_login, protocol.startsWith("SASL"));
    m_form->setRowVisible(m_caFile, protocol.endsWith("SSL"));
}

void KafkaForm::showStatus(const QString& text, Tone tone)
{
    setText(m_status, text, tone);
    m_status->setVisible(!text.isEmpty());
}

Result<Profile> KafkaForm::profile() const
{
    auto profile = m_original;
    const auto textOf = [](const QLineEdit* edit) { return edit->text().trimmed().toStdString(); };
    static const QRegularExpression addresses(
        R"(^(?:(?:\w+://)?(?:[\w.-]+|\[[\w:.]+\])(?::\d{1,5})?(?:\s*,\s*|$))+$)");
    if (!addresses.match(m_bootstrap->text().trimmed()).hasMatch())
        return fail(Error::Kind::Usage, "Give the brokers as host:port, with commas between them");
    profile.kafka.bootstrap = textOf(m_bootstrap);
    profile.name = textOf(m_name).empty() ? profile.kafka.bootstrap : textOf(m_name);
    profile.safety = static_cast<Safety>(m_safety->currentIndex());
    profile.passwordEnv = textOf(m_passwordEnv);
    if (textOf(m_registry) != withoutPassword(profile.registry))
        profile.registry = textOf(m_registry);
    if (!profile.registry.empty())
        TRY(SchemaRegistry::open(profile.registry, {}));
    if (profile.kafka.bootstrap != m_original.kafka.bootstrap)
        profile.clusterId.clear();

    const auto typed = parseClientProperties(m_properties->toPlainText().toStdString());
    if (!typed)
        return within("Properties", typed.error());
    auto& properties = profile.kafka.properties = *typed;
    const auto set = [&](const char* name, const QString& value) {
        if (!value.isEmpty())
            properties.try_emplace(name, value.toStdString());
    };
    const auto protocol = m_protocol->currentData().toString();
    if (protocol != "PLAINTEXT")
        set("security.protocol", protocol);
    if (protocol.startsWith("SASL")) {
        set("sasl.mechanism", m_mechanism->currentText());
        set("sasl.username", m_user->text().trimmed());
        set("sasl.password", m_password->text());
    }
    if (protocol.endsWith("SSL"))
        set("ssl.ca.location", m_caFile->text().trimmed());
    properties.insert(m_hiddenSecrets.begin(), m_hiddenSecrets.end());
    return profile;
}

} // namespace tidemark::ui
