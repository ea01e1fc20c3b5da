#include "ui/connect/kafka_form.h"

#include "core/decode/schema_registry.h"
#include "core/settings/client_properties.h"
#include "ui/common/widgets.h"

#include <QPlainTextEdit>
#include <QRegularExpression>

namespace tidemark::ui {

KafkaForm::KafkaForm(const Profile& profile)
    : m_form(form()), m_name(lineEdit("profileName", tr("production"))),
      m_bootstrap(lineEdit("bootstrap", "broker1:9092,broker2:9092")),
      m_jumpHost(
          lineEdit("jumpHost", tr("user@bastion or an alias of your ssh, if the servers are behind one"))),
      m_safety(comboBox("safety", {tr("Normal: edits need a preview"),
                                   tr("Production: edits also need the group's name typed"),
                                   tr("Read-only: nothing is written")})),
      m_protocol(comboBox("protocol", {})),
      m_mechanism(
          comboBox("mechanism", {"SCRAM-SHA-512", "SCRAM-SHA-256", "PLAIN", "OAUTHBEARER", "GSSAPI"})),
      m_passwordEnv(lineEdit("saslPasswordEnv", tr("or its variable"))),
      m_tokenCommand(lineEdit("tokenCommand", tr("Prints a token, as for Amazon MSK or Google Cloud"))),
      m_registry(lineEdit("registry", tr("https://user:password@host:8081, if records use one"))),
      m_registryCa(lineEdit("registryCa", tr("Its CA file"))), m_properties(new QPlainTextEdit),
      m_passed(paragraph({}, Tone::Good)), m_status(paragraph())
{
    setProperty("role", "card");
    m_protocol->addItem(tr("None"), "PLAINTEXT");
    m_protocol->addItem(tr("TLS"), "SSL");
    m_protocol->addItem(tr("SASL over TLS"), "SASL_SSL");
    m_protocol->addItem(tr("SASL without TLS"), "SASL_PLAINTEXT");
    m_properties->setObjectName("properties");
    m_properties->setPlaceholderText(tr("Any other librdkafka property, as name=value, one a line"));
    m_properties->setTabChangesFocus(true);
    m_properties->setFixedHeight(space(7));
    m_status->setObjectName("kafkaStatus");

    m_form->addRow(tr("Name"), m_name);
    m_form->addRow(tr("Brokers"), m_bootstrap);
    m_form->addRow(tr("Jump host"), m_jumpHost);
    m_form->addRow(tr("Safety"), m_safety);
    m_form->addRow(tr("Security"), m_protocol);
    addSecurityRows();
    m_form->addRow(tr("Schema registry"), row({{m_registry, 5}, {m_registryCa, 2}}));
    m_form->addRow(tr("Properties"), m_properties);
    m_form->labelForField(m_name)->setMinimumWidth(space(14));
    setLayout(column({m_form, column({m_passed, m_status}, 0, 0.3)}, 1.6));
    load(profile);
    m_passed->setObjectName("kafkaPassed");
    showStatus({}, Tone::Plain);
    setFocusProxy(m_name);

    for (auto* box : {m_protocol, m_mechanism})
        connect(box, &QComboBox::currentIndexChanged, this, &KafkaForm::showRelevantRows);
    const auto validate = [this] {
        const auto checked = this->profile();
        showStatus(checked || m_bootstrap->text().isEmpty() ? QString() : sentence(checked.error().message),
                   Tone::Bad);
    };
    for (auto* edit : {m_bootstrap, m_jumpHost})
        connect(edit, &QLineEdit::textEdited, this, validate);
    connect(m_properties, &QPlainTextEdit::textChanged, this, validate);
}

QLineEdit* KafkaForm::propertyField(const char* property, const char* objectName, const QString& placeholder)
{
    auto* edit = m_propertyFields[property] = lineEdit(objectName, placeholder);
    edit->setAccessibleName(placeholder);
    edit->setEchoMode(isSecretProperty(property) ? QLineEdit::Password : QLineEdit::Normal);
    return edit;
}

void KafkaForm::addSecurityRows()
{
    const auto add = [&](const QString& title, QLayout* layout, const char* security) {
        m_form->addRow(title, layout);
        m_rows.push_back({layout, [this, pattern = QRegularExpression(security)] {
                              return (m_protocol->currentData().toString() + ' ' + m_mechanism->currentText())
                                  .contains(pattern);
                          }});
    };
    add(tr("Mechanism"), row({m_mechanism}), "^SASL");
    add(tr("Login"),
        row({propertyField("sasl.username", "saslUser", tr("User")),
             propertyField("sasl.password", "saslPassword", tr("Password")), m_passwordEnv}),
        "^SASL.* (PLAIN|SCRAM)");
    add(tr("Token command"), row({m_tokenCommand}), "^SASL.* OAUTHBEARER");
    add(tr("or OIDC"),
        row({{propertyField("sasl.oauthbearer.token.endpoint.url", "tokenUrl", tr("Token endpoint")), 2},
             {propertyField("sasl.oauthbearer.client.id", "clientId", tr("Client ID")), 1},
             {propertyField("sasl.oauthbearer.client.secret", "clientSecret", tr("Secret")), 1}}),
        "^SASL.* OAUTHBEARER");
    add(tr("Kerberos"),
        row({propertyField("sasl.kerberos.principal", "principal", tr("Principal")),
             propertyField("sasl.kerberos.keytab", "keytab", tr("Keytab")),
             propertyField("sasl.kerberos.service.name", "serviceName", tr("Service (kafka)"))}),
        "^SASL.* GSSAPI");
    add(tr("CA file"),
        row({propertyField("ssl.ca.location", "caFile",
                           tr("A PEM file; the system's authorities if empty"))}),
        "SSL ");
    add(tr("Mutual TLS"),
        row({propertyField("ssl.certificate.location", "certificateFile", tr("Your certificate, if asked")),
             propertyField("ssl.key.location", "keyFile", tr("Its key")),
             propertyField("ssl.key.password", "keyPassword", tr("The key's password"))}),
        "SSL ");
}

void KafkaForm::load(const Profile& profile)
{
    m_original = profile;
    auto rest = profile.kafka.properties;
    const auto take = [&](const std::string& name) {
        const auto node = rest.extract(name);
        return node ? qt(node.mapped()) : QString();
    };
    for (const auto& [edit, text] : {std::pair(m_name, profile.name),
                                     {m_bootstrap, profile.kafka.bootstrap},
                                     {m_jumpHost, profile.kafka.jumpHost},
                                     {m_passwordEnv, profile.passwordEnv},
                                     {m_tokenCommand, profile.kafka.tokenCommand},
                                     {m_registry, withoutPassword(profile.registry)},
                                     {m_registryCa, profile.registryCa}})
        edit->setText(qt(text));
    m_safety->setCurrentIndex(static_cast<int>(profile.safety));
    m_protocol->setCurrentIndex(std::max(0, m_protocol->findData(qt(profile.kafka.protocol()))));
    take("security.protocol");
    const auto plural = take("sasl.mechanisms"), singular = take("sasl.mechanism");
    const auto unnamed = !profile.kafka.tokenCommand.empty()            ? "OAUTHBEARER"
                         : profile.kafka.protocol().starts_with("SASL") ? "GSSAPI"
                                                                        : "SCRAM-SHA-512";
    const auto mechanism = !singular.isEmpty() ? singular : !plural.isEmpty() ? plural : unnamed;
    if (m_mechanism->findText(mechanism) < 0)
        m_mechanism->addItem(mechanism);
    m_mechanism->setCurrentText(mechanism);
    for (const auto& [name, edit] : m_propertyFields)
        edit->setText(take(name));
    QStringList lines;
    m_unshown.clear();
    for (const auto& [name, value] : rest) {
        if (isSecretProperty(name) || value.contains('\n'))
            m_unshown[name] = value;
        else
            lines << qt(name) + "=" + qt(value).replace('\\', "\\\\");
    }
    m_properties->setPlainText(lines.join('\n'));
    if (m_unshown.contains("ssl.ca.pem"))
        m_propertyFields.at("ssl.ca.location")
            ->setPlaceholderText(tr("The authorities of the imported trust store, if empty"));
    showRelevantRows();
}

void KafkaForm::importProperties(const QString& path)
{
    auto merged = profile().value_or(m_original);
    merged.name = m_name->text().toStdString();
    const auto remark = importClientProperties(path.toStdString(), merged);
    if (!remark)
        return showStatus(qt(remark.error().message), Tone::Bad);
    load(merged);
    showStatus(tr("Imported. %1").arg(qt(*remark)), Tone::Good);
}

void KafkaForm::showRelevantRows()
{
    for (const auto& [layout, applies] : m_rows)
        m_form->setRowVisible(layout, applies());
}

void KafkaForm::showStatus(const QString& text, Tone tone)
{
    setText(m_status, text, tone);
    m_status->setVisible(!text.isEmpty());
    m_passed->hide();
}

void KafkaForm::showFindings(std::span<const Finding> findings)
{
    QStringList passed, others;
    for (const auto& [step, outcome, text, advice] : findings) {
        (outcome == Finding::Outcome::Passed ? passed : others)
            << QString("%1  %2: %3 %4")
                   .arg(std::array{"✓", "!", "✗"}.at(static_cast<std::size_t>(outcome)),
                        sentence(step).chopped(1), qt(text) + '.', qt(advice))
                   .trimmed();
    }
    const auto worst = std::ranges::max(findings, {}, &Finding::outcome).outcome;
    showStatus(others.join('\n'), worst == Finding::Outcome::Failed ? Tone::Bad : Tone::Warning);
    m_passed->setText(passed.join('\n'));
    m_passed->setVisible(!passed.isEmpty());
}

Result<Profile> KafkaForm::profile() const
{
    auto profile = m_original;
    const auto applies = [&](QWidget* field) {
        return std::ranges::all_of(
            m_rows, [&](const Row& row) { return row.layout->indexOf(field) < 0 || row.applies(); });
    };
    const auto textOf = [&](QLineEdit* edit) {
        return (!applies(edit)                            ? QString()
                : edit->echoMode() == QLineEdit::Password ? edit->text()
                                                          : edit->text().trimmed())
            .toStdString();
    };
    static const QRegularExpression addresses(
        R"(^(?:(?:\w+://)?(?:[\w.-]+|\[[\w:.]+\])(?::\d{1,5})?(?:\s*,\s*|$))+$)");
    if (!addresses.match(m_bootstrap->text().trimmed()).hasMatch())
        return fail(Error::Kind::Usage, "Give the brokers as host:port, with commas between them");
    profile.kafka = {textOf(m_bootstrap), {}, textOf(m_jumpHost), textOf(m_tokenCommand)};
    profile.name = textOf(m_name).empty() ? profile.kafka.bootstrap : textOf(m_name);
    profile.safety = static_cast<Safety>(m_safety->currentIndex());
    profile.passwordEnv = textOf(m_passwordEnv);
    profile.registryCa = textOf(m_registryCa);
    if (textOf(m_registry) != withoutPassword(profile.registry))
        profile.registry = textOf(m_registry);
    if (profile.kafka.bootstrap != m_original.kafka.bootstrap)
        profile.clusterId.clear();
    // An empty field means that no password is needed.
    std::erase_if(profile.secrets, [&](const std::string& name) {
        return name.contains("://") || name == "ssl.key.password";
    });

    const auto typed = parseProperties(m_properties->toPlainText().toStdString());
    if (!typed)
        return within("Properties", typed.error());
    auto& properties = profile.kafka.properties = *typed;
    if (const auto protocol = m_protocol->currentData().toString(); protocol != "PLAINTEXT")
        properties.try_emplace("security.protocol", protocol.toStdString());
    if (applies(m_mechanism))
        properties.try_emplace("sasl.mechanism", m_mechanism->currentText().toStdString());
    for (const auto& [name, edit] : m_propertyFields) {
        if (!textOf(edit).empty())
            properties.try_emplace(name, textOf(edit));
    }
    if (properties.contains("sasl.oauthbearer.token.endpoint.url"))
        properties.try_emplace("sasl.oauthbearer.method", "oidc");
    properties.insert(m_unshown.begin(), m_unshown.end());
    TRY(profile.check());
    return profile;
}

} // namespace tidemark::ui
