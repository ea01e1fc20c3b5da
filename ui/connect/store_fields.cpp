#include "ui/connect/store_fields.h"

#include "ui/common/widgets.h"

#include <QCheckBox>

namespace tidemark::ui {

StoreFields::StoreFields(const StoreSpec& spec, QWidget* whole)
    : m_kind(spec.kind), m_tls(new QCheckBox(tr("TLS"), this)),
      m_storesLast(
          new QCheckBox(tr("The stored number is the last offset processed, not the next to read"), this)),
      m_wrapper(
          comboBox("encoding", {tr("Encoded as the others"), tr("Text"), tr("Java String"), tr("Java Long")}))
{
    auto* layout = form();
    const bool cells = m_kind == StoreKind::Redis || m_kind == StoreKind::ZooKeeper;
    addServerRows(layout, spec);
    addNameRows(layout);
    m_wrapper->setParent(this);
    m_wrapper->setAccessibleName(tr("How new values are encoded"));
    if (cells)
        layout->addRow(
            tr("Value"),
            row({{field("value", tr("A number, or like {partition}:{offset},...")), 1}, m_wrapper}));
    if (m_kind == StoreKind::Checkpoint) {
        layout->addRow(tr("Show as"), row({field("group", tr("A group's name, if you like")),
                                           field("source", tr("Only this source, from 0"))}));
    } else {
        layout->addRow(tr("If not stored"), row({field("group", tr("Group")), field("topic", tr("Topic")),
                                                 field("partition", tr("Partition"))}));
        layout->addRow(QString(), m_storesLast);
    }
    layout->addRow(tr("Store string"), whole);
    layout->setContentsMargins({});
    layout->labelForField(whole)->setMinimumWidth(space(14));
    setLayout(layout);
    setFocusProxy(m_fields.at(m_fields.contains("servers") ? "servers" : "path"));
    m_tls->setVisible(m_kind == StoreKind::Redis);
    m_storesLast->setVisible(m_kind != StoreKind::Checkpoint);
    m_wrapper->setVisible(cells);
    fill(spec);
    for (auto* box : {m_tls, m_storesLast})
        connect(box, &QCheckBox::clicked, this, &StoreFields::edited);
    connect(m_wrapper, &QComboBox::activated, this, &StoreFields::edited);
}

QLineEdit* StoreFields::field(const char* name, const QString& placeholder, bool isAddress)
{
    auto* edit = m_fields[name] = lineEdit(name, placeholder);
    edit->setAccessibleName(placeholder);
    connect(edit, &QLineEdit::textEdited, this, &StoreFields::edited);
    if (isAddress)
        connect(edit, &QLineEdit::editingFinished, this, &StoreFields::settled);
    else
        connect(edit, &QLineEdit::textEdited, this, &StoreFields::settled);
    return edit;
}

void StoreFields::addServerRows(QFormLayout* layout, const StoreSpec& spec)
{
    if (m_kind == StoreKind::Redis) {
        layout->addRow(tr("Server"), row({{field("servers", "host:6379", true), 3},
                                          {field("path", tr("Database"), true), 2},
                                          {field("sentinel", tr("Sentinel's primary"), true), 3},
                                          m_tls}));
        layout->addRow(tr("CA file"), field("ca", tr("For TLS; the system's authorities if empty"), true));
    } else if (m_kind == StoreKind::ZooKeeper) {
        layout->addRow(tr("Servers"), field("servers", "host1:2181,host2:2181", true));
    } else if (!spec.servers.empty()) {
        layout->addRow(tr("Server"), row({{field("servers", "host:port", true), 3},
                                          {field("path", tr("Database"), true), 2}}));
    } else {
        layout->addRow(m_kind == StoreKind::Sql ? tr("File") : tr("Folder"),
                       field("path", tr("An absolute path"), true));
    }
    if (!spec.servers.empty()) {
        layout->addRow(tr("Login"),
                       row({field("user", tr("User"), true), field("password", tr("Password"), true),
                            field("password_env", tr("or its variable"), true)}));
        m_fields.at("password")->setEchoMode(QLineEdit::Password);
    }
}

void StoreFields::addNameRows(QFormLayout* layout)
{
    if (m_kind == StoreKind::Redis) {
        layout->addRow(tr("Key"), row({{field("key", "{group}_{topic}_{partition}"), 3},
                                       {field("field", tr("Hash field, if any")), 2}}));
    } else if (m_kind == StoreKind::ZooKeeper) {
        layout->addRow(tr("Path"), field("path", "/consumers/{group}/offsets/{topic}/{partition}"));
    } else if (m_kind == StoreKind::Sql) {
        layout->addRow(tr("Table"), field("table", "offsets"));
        layout->addRow(tr("Columns"),
                       row({field("group_column", tr("Group's, if any")), field("topic_column", "topic"),
                            field("partition_column", "partition"), field("offset_column", "offset")}));
    }
}

void StoreFields::fill(const StoreSpec& spec)
{
    const auto& layout = spec.layout;
    const auto number = [](std::optional<int> value) { return value ? fmt::to_string(*value) : ""; };
    const bool isName = m_kind != StoreKind::ZooKeeper && !spec.servers.empty() && !spec.path.empty();
    const ByName<std::string> values{
        {"servers", spec.servers},
        {"path", m_kind == StoreKind::ZooKeeper ? layout.key.render() : spec.path.substr(isName ? 1 : 0)},
        {"sentinel", spec.sentinel},
        {"ca", spec.caFile},
        {"key", layout.key.render()},
        {"field", layout.field.render()},
        {"value", layout.value ? layout.value->text() : ""},
        {"group", layout.group},
        {"topic", layout.topic},
        {"partition", number(layout.partition)},
        {"source", number(spec.source)},
        {"table", spec.table.name},
        {"group_column", spec.table.groupColumn},
        {"topic_column", spec.table.topicColumn},
        {"partition_column", spec.table.partitionColumn},
        {"offset_column", spec.table.offsetColumn},
        {"user", spec.user},
        {"password", spec.password},
        {"password_env", spec.passwordEnv}};
    for (const auto& [name, edit] : m_fields) {
        edit->setText(qt(values.at(name)));
        edit->setCursorPosition(0);
    }
    m_scheme = spec.text.substr(0, spec.text.find(':'));
    m_otherOptions = spec.accessOptions;
    std::erase_if(m_otherOptions, [&](const std::string& option) {
        return m_fields.contains(option.substr(0, option.find('=')));
    });
    m_tls->setChecked(spec.tls);
    m_storesLast->setChecked(layout.storesLast);
    m_wrapper->setCurrentIndex(layout.wrapper ? static_cast<int>(*layout.wrapper) + 1 : 0);
}

std::string StoreFields::value(std::string_view name) const
{
    const auto found = m_fields.find(name);
    return found == m_fields.end() ? std::string() : found->second->text().trimmed().toStdString();
}

std::string StoreFields::password() const
{
    return m_fields.contains("password") ? m_fields.at("password")->text().toStdString() : "";
}

std::string StoreFields::compose(bool withLayout) const
{
    std::vector<std::string> options;
    const auto add = [&](std::initializer_list<std::string_view> names) {
        for (const auto name : names) {
            if (!value(name).empty())
                options.push_back(fmt::format("{}={}", name, percentEncoded(value(name))));
        }
    };
    if (withLayout) {
        add({"key", "field", "value", "table", "group_column", "topic_column", "partition_column",
             "offset_column", "group", "topic", "partition", "source"});
        if (m_wrapper->currentIndex() > 0)
            options.push_back(
                fmt::format("encoding={}", nameOf(static_cast<Wrapper>(m_wrapper->currentIndex() - 1))));
        if (m_storesLast->isChecked())
            options.emplace_back("meaning=last");
    }
    add({"sentinel", "ca", "password_env"});
    options.insert(options.end(), m_otherOptions.begin(), m_otherOptions.end());
    const auto user =
        value("user").empty() ? "" : qt(value("user")).toUtf8().toPercentEncoding().toStdString() + ":@";
    const auto path = withLayout || m_kind == StoreKind::Sql ? percentEncoded(value("path")) : "";
    return fmt::format("{}://{}{}{}{}{}{}",
                       m_kind != StoreKind::Redis ? m_scheme
                       : m_tls->isChecked()       ? "rediss"
                                                  : "redis",
                       user, value("servers"), path.empty() || path.starts_with('/') ? "" : "/", path,
                       options.empty() ? "" : "?", fmt::join(options, "&"));
}

} // namespace tidemark::ui
