#include "ui/connect/store_form.h"

#include "core/lag/lag.h"
#include "core/lag/snapshot.h"
#include "ui/common/widgets.h"

#include <QCheckBox>

namespace tidemark::ui {

StoreForm::StoreForm(const StoreSpec& spec, Millis timeout,
                     std::function<Result<std::shared_ptr<Cluster>>()> cluster)
    : m_kind(spec.kind), m_timeout(timeout), m_cluster(std::move(cluster)),
      m_tls(new QCheckBox(tr("TLS"), this)),
      m_storesLast(
          new QCheckBox(tr("The stored number is the last offset processed, not the next to read"), this)),
      m_text(lineEdit("storeString")), m_status(paragraph())
{
    setProperty("role", "card");
    m_status->setObjectName("storeStatus");
    m_status->hide();
    auto* remove =
        addCommand(this, "removeStore", tr("Remove this store"), {}, [this] { emit removeRequested(); });
    remove->setIcon(icon("close"));
    const bool kafka = m_kind == StoreKind::Kafka;
    auto* layout = column({row({heading(kafka ? tr("Kafka consumer groups") : qt(nameOf(m_kind)), 1), stretch,
                                iconButton(remove)})},
                          1.6);
    setLayout(layout);
    m_text->setParent(this);
    m_text->setText(qt(spec.text));
    m_text->setCursorPosition(0);
    m_tls->setVisible(m_kind == StoreKind::Redis);
    m_storesLast->setVisible(!kafka);
    m_text->setVisible(!kafka);
    if (!kafka) {
        layout->addLayout(buildFields());
        fillFields(spec);
    }
    layout->addWidget(m_status);

    m_typingPause.setSingleShot(true);
    m_typingPause.setInterval(600ms);
    connect(&m_typingPause, &QTimer::timeout, this, &StoreForm::preview);
    connect(m_text, &QLineEdit::textEdited, this, &StoreForm::validate);
    connect(m_text, &QLineEdit::editingFinished, this, &StoreForm::adoptText);
    for (auto* box : {m_tls, m_storesLast})
        connect(box, &QCheckBox::clicked, this, &StoreForm::composeText);
}

QLayout* StoreForm::buildFields()
{
    const auto field = [&](const char* name, const QString& placeholder) {
        auto* edit = m_fields[name] = lineEdit(name, placeholder);
        edit->setAccessibleName(placeholder);
        connect(edit, &QLineEdit::textEdited, this, &StoreForm::composeText);
        // Only a finished address is dialled: half of one may be somebody else's server.
        if (name == std::string_view("key") || name == std::string_view("field"))
            connect(edit, &QLineEdit::textEdited, &m_typingPause, qOverload<>(&QTimer::start));
        else
            connect(edit, &QLineEdit::editingFinished, &m_typingPause, qOverload<>(&QTimer::start));
        return edit;
    };
    auto* layout = form();
    if (m_kind == StoreKind::Redis) {
        layout->addRow(
            tr("Server"),
            row({{field("servers", "host:6379"), 4}, {field("database", tr("Database")), 1}, m_tls}));
        layout->addRow(tr("CA file"), field("ca", tr("For TLS; the system's authorities if empty")));
        layout->addRow(tr("Key"), row({{field("key", "{group}_{topic}_{partition}"), 3},
                                       {field("field", tr("Hash field, if any")), 2}}));
    } else {
        layout->addRow(tr("Servers"), field("servers", "host1:2181,host2:2181"));
        layout->addRow(tr("Path"), field("key", "/consumers/{group}/offsets/{topic}/{partition}"));
    }
    layout->addRow(tr("If not in the name"), row({field("group", tr("Group")), field("topic", tr("Topic")),
                                                  field("partition", tr("Partition"))}));
    layout->addRow(QString(), m_storesLast);
    layout->addRow(tr("Login"), row({field("user", tr("User")), field("password", tr("Password (not saved)")),
                                     field("password_env", tr("or its variable"))}));
    m_fields.at("password")->setEchoMode(QLineEdit::Password);
    layout->addRow(tr("Store string"), m_text);
    return layout;
}

void StoreForm::fillFields(const StoreSpec& spec)
{
    const auto& layout = spec.layout;
    const ByName<std::string> values{{"servers", spec.servers},
                                     {"database", spec.database != 0 ? fmt::to_string(spec.database) : ""},
                                     {"ca", spec.caFile},
                                     {"key", layout.key.render()},
                                     {"field", layout.field.render()},
                                     {"group", layout.group},
                                     {"topic", layout.topic},
                                     {"partition", layout.partition ? fmt::to_string(*layout.partition) : ""},
                                     {"user", spec.user},
                                     {"password", spec.password},
                                     {"password_env", spec.passwordEnv}};
    for (const auto& [name, edit] : m_fields)
        edit->setText(qt(values.at(name)));
    m_tls->setChecked(spec.tls);
    m_storesLast->setChecked(layout.storesLast);
}

void StoreForm::composeText()
{
    const auto value = [&](std::string_view name) {
        const auto found = m_fields.find(name);
        return found == m_fields.end() ? std::string() : found->second->text().trimmed().toStdString();
    };
    const bool redis = m_kind == StoreKind::Redis;
    std::vector<std::string> options;
    for (const std::string_view name :
         {"key", "field", "group", "topic", "partition", "ca", "password_env"}) {
        if (!value(name).empty() && (redis || name != "key"))
            options.push_back(fmt::format("{}={}", name, percentEncoded(value(name))));
    }
    if (m_storesLast->isChecked())
        options.emplace_back("meaning=last");
    const auto user =
        value("user").empty() ? "" : qt(value("user")).toUtf8().toPercentEncoding().toStdString() + ":@";
    const auto path = redis ? value("database") : percentEncoded(value("key"));
    m_text->setText(qt(fmt::format("{}://{}{}{}{}{}{}",
                                   !redis               ? "zk"
                                   : m_tls->isChecked() ? "rediss"
                                                        : "redis",
                                   user, value("servers"), path.empty() || path.starts_with('/') ? "" : "/",
                                   path, options.empty() ? "" : "?", fmt::join(options, "&"))));
    m_text->setCursorPosition(0);
    validate();
}

void StoreForm::adoptText()
{
    if (const auto parsed = spec(); parsed && m_text->isModified()) {
        fillFields(*parsed);
        m_text->setText(qt(parsed->text)); // a password that was pasted moves to its hidden field
        preview();
    }
}

Result<StoreSpec> StoreForm::spec() const
{
    auto spec = TRY(StoreSpec::parse(m_text->text().toStdString()));
    if (spec.kind != m_kind)
        return fail(Error::Kind::Usage, "This is not a {} store string", nameOf(m_kind));
    if (m_kind != StoreKind::Kafka && spec.password.empty())
        spec.password = m_fields.at("password")->text().toStdString();
    return spec;
}

bool StoreForm::validate()
{
    m_previewing.cancel();
    const auto parsed = spec();
    restyle(m_text, "invalid", !parsed);
    setText(m_status, parsed ? QString() : qt(parsed.error().message), Tone::Bad);
    m_status->setVisible(!parsed);
    return parsed.has_value();
}

static std::pair<QString, Tone> summarise(const Snapshot& snapshot)
{
    if (snapshot.failure)
        return {qt(snapshot.failure->message), Tone::Bad};
    LagTotal total;
    std::vector<std::string> names;
    for (const auto& group : snapshot.reading.groups) {
        total.add(totalOf(group));
        for (const auto& topic : group.topics)
            names.push_back(group.name.empty() ? topic.name
                                               : fmt::format("{} on {}", printable(group.name), topic.name));
    }
    if (!snapshot.reading.problems.empty())
        return {qt(snapshot.reading.problems.front().message), Tone::Warning};
    if (names.empty())
        return {QObject::tr("Connected, but found no offsets."), Tone::Warning};
    auto text = QObject::tr("Found %1: %2.").arg(qt(counted(total.rows, "partition")), qt(someOf(names)));
    if (!total.complete())
        text += QObject::tr(" No lag for %1 of them.").arg(numberText(total.rows - total.known));
    return {text, total.known > 0 ? Tone::Good : Tone::Warning};
}

void StoreForm::preview()
{
    m_typingPause.stop();
    const auto cluster = m_cluster();
    if (!validate() || !cluster)
        return;
    setText(m_status, tr("Looking…"), Tone::Muted);
    m_status->show();
    const auto look = [store = *spec(), cluster = *cluster,
                       timeout = m_timeout](const std::stop_token& stop) {
        ClusterView view(*cluster, {timeout, stop});
        return summarise(takeSnapshot(*openStore(store), {}, view));
    };
    m_previewing.start(look, [this](const std::pair<QString, Tone>& summary) {
        setText(m_status, summary.first, summary.second);
    });
}

} // namespace tidemark::ui
