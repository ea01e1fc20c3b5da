#include "ui/records/query_bar.h"

#include "core/expr/expression.h"
#include "ui/common/files.h"
#include "ui/common/widgets.h"
#include "ui/session/session.h"

#include <QAbstractItemView>
#include <QCheckBox>
#include <QCompleter>
#include <QRegularExpression>

#include <ranges>

namespace tidemark::ui {

enum SearchMode { TextSearch, KeySearch, ExpressionSearch };

/// A choice among presets, or anything else that the CLI would take there.
static QComboBox* presetBox(const char* name, const std::vector<std::pair<QString, QString>>& presets,
                            const QString& tip, double width)
{
    auto* box = comboBox(name, {});
    box->setEditable(true);
    box->setInsertPolicy(QComboBox::NoInsert);
    box->setCompleter(nullptr);
    box->setToolTip(plainTip(tip));
    box->setAccessibleName(tip);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setMinimumWidth(space(width));
    for (const auto& [title, value] : presets)
        box->addItem(title, value);
    return box;
}

static std::string valueOf(const QComboBox* box)
{
    const int preset = box->findText(box->currentText());
    return (preset >= 0 && box->itemData(preset).isValid() ? box->itemData(preset).toString()
                                                           : box->currentText().trimmed())
        .toStdString();
}

static void setValue(QComboBox* box, const std::string& value)
{
    const int preset = box->findData(qt(value));
    box->setCurrentText(preset >= 0 ? box->itemText(preset) : qt(value));
}

QueryBar::QueryBar(Session& session, const QList<QWidget*>& commands)
    : m_session(session),
      m_topics(presetBox("recordsTopics", {}, tr("Topics, such as orders, or orders:0,1 payments"), 24)),
      m_from(presetBox("recordsFrom",
                       {{tr("The last 100"), "-100"},
                        {tr("The start"), "earliest"},
                        {tr("The end"), "end"},
                        {tr("15 minutes ago"), "15m"},
                        {tr("An hour ago"), "1h"},
                        {tr("A day ago"), "1d"}},
                       tr("Or type an offset, -N for the last N of each partition, 30m, or a time in UTC "
                          "such as 2024-05-01 12:00"),
                       23)),
      m_until(presetBox("recordsUntil", {{tr("Keep following"), ""}, {tr("The end"), "end"}},
                        tr("Or type an offset, 30m, or a time in UTC"), 20)),
      m_mode(comboBox("searchMode", {tr("Text"), tr("Key"), tr("Expression")})),
      m_search(searchEdit("recordsSearch", {})), m_newestFirst(new QCheckBox(tr("Newest first"))),
      m_uncommitted(new QCheckBox(tr("Uncommitted too"))), m_error(paragraph({}, Tone::Bad))
{
    setProperty("role", "toolbar");
    m_topics->lineEdit()->setPlaceholderText(tr("Topic"));
    m_topics->setCompleter(new QCompleter(m_topics->model(), m_topics));
    m_topics->completer()->setFilterMode(Qt::MatchContains);
    m_topics->completer()->setCaseSensitivity(Qt::CaseInsensitive);
    m_newestFirst->setObjectName("newestFirst");
    m_error->setObjectName("queryError");
    m_error->hide();
    auto* options = buildOptions();
    auto* toggle = button(tr("Options"), "recordOptions");
    toggle->setCheckable(true);
    connect(toggle, &QPushButton::toggled, options, &QWidget::setVisible);
    auto* first = row(
        {{m_topics, 1}, label(tr("from"), Tone::Muted), m_from, label(tr("until"), Tone::Muted), m_until});
    for (auto* command : commands)
        first->addWidget(command);
    setLayout(column({first, row({m_mode, {m_search, 1}, m_newestFirst, toggle}), options, m_error}, 1.2));
    options->hide();
    setFocusProxy(m_topics);

    const auto showHint = [this] {
        const std::array hints{tr("Text in the key, the value or a header"), tr("The exact key"),
                               QString(R"(value.amount >= 100 and headers["source"] == "web")")};
        m_search->setPlaceholderText(hints.at(m_mode->currentIndex()));
        validate();
    };
    showHint();
    connect(m_mode, &QComboBox::currentIndexChanged, this, showHint);
    connect(m_search, &QLineEdit::textChanged, this, &QueryBar::validate);
    connect(m_search, &QLineEdit::returnPressed, this, &QueryBar::submitted);
    // A search of only the last few records would say "nothing" about a record that is there.
    connect(m_search, &QLineEdit::textEdited, this, [this](const QString& text) {
        if (!text.isEmpty() && valueOf(m_from) == "-100" && valueOf(m_until).empty()) {
            setValue(m_from, "earliest");
            setValue(m_until, "end");
        }
    });
    connect(m_newestFirst, &QCheckBox::toggled, this, [this](bool on) {
        if (on && valueOf(m_until).empty())
            setValue(m_until, "end");
    });
    for (auto* box : {m_topics, m_from, m_until, m_keyFormat, m_valueFormat}) {
        connect(box->lineEdit(), &QLineEdit::returnPressed, this, &QueryBar::submitted, Qt::QueuedConnection);
        connect(box->lineEdit(), &QLineEdit::editingFinished, this, &QueryBar::validate);
    }
    // A combo box also reports a choice when it merely loses the focus.
    connect(m_topics, &QComboBox::activated, this, [this] {
        if (m_topics->hasFocus() || m_topics->view()->hasFocus())
            emit submitted();
    });
    connect(&session, &Session::factsChanged, this, &QueryBar::offerTopics);
}

QWidget* QueryBar::buildOptions()
{
    const auto formatBox = [this](const char* name) {
        auto* box =
            presetBox(name, {}, tr("A format; avro and protobuf use the connection's schema registry"), 18);
        box->addItems({"auto", "text", "json", "hex", "int32", "int64", "avro", "protobuf", "json-schema",
                       tr("Schema file…")});
        connect(box, &QComboBox::activated, this, [this, box](int index) {
            if (index + 1 < box->count())
                return;
            box->setCurrentIndex(0);
            askWhatToOpen(this, tr("An .avsc or .proto file"), [box](const QString& path) {
                box->setCurrentText((path.endsWith(".proto") ? "protobuf:" : "avro:") + path);
            });
        });
        return box;
    };
    m_keyFormat = formatBox("keyFormat");
    m_valueFormat = formatBox("valueFormat");
    m_bandwidth = comboBox("bandwidth", {tr("No bandwidth cap")});
    for (const int megabytes : {1, 5, 20, 100})
        m_bandwidth->addItem(tr("At most %1 MB/s").arg(megabytes), megabytes * 1'000'000);
    auto* options = new QWidget;
    options->setLayout(row({label(tr("Keys"), Tone::Muted),
                            {m_keyFormat, 1},
                            label(tr("Values"), Tone::Muted),
                            {m_valueFormat, 1},
                            m_bandwidth,
                            m_uncommitted}));
    return options;
}

void QueryBar::offerTopics()
{
    if (!m_session.facts())
        return;
    QStringList names;
    for (const auto& name : m_session.facts()->topics | std::views::keys) {
        if (!name.starts_with("__"))
            names << qt(name);
    }
    if (std::exchange(m_offered, names) == names)
        return;
    const auto typed = m_topics->currentText();
    m_topics->clear();
    m_topics->addItems(names);
    m_topics->setCurrentIndex(-1);
    m_topics->setCurrentText(typed);
}

void QueryBar::validate()
{
    const auto checked = query();
    const bool blank = m_topics->currentText().trimmed().isEmpty();
    m_error->setText(checked || blank ? QString() : sentence(split(checked.error().message, '\n').front()));
    m_error->setVisible(!m_error->text().isEmpty());
}

void QueryBar::setSpan(const Span& span)
{
    m_stored = span;
    QStringList topics;
    for (const auto& choice : span.topics)
        topics << qt(choice.text());
    m_topics->setCurrentText(topics.join(' '));
    if (const int old = m_from->findData("stored"); old >= 0)
        m_from->removeItem(old);
    if (span.from.kind == Position::Kind::Stored)
        m_from->addItem(span.group.empty() ? tr("The stored offset") : tr("%1's offset").arg(qt(span.group)),
                        "stored");
    setValue(m_from, span.from.text);
    setValue(m_until, span.until ? span.until->text : "");
    m_search->clear();
    m_newestFirst->setChecked(false);
    validate();
}

Result<Query> QueryBar::query() const
{
    // A comma parts topics, unless a partition's number follows it.
    static const QRegularExpression separator(R"(,?\s+|,(?!\d+(?:,|\s|$)))");
    Query query{
        {.store = m_stored.store, .group = m_stored.group, .uncommitted = m_uncommitted->isChecked()}};
    for (const auto& topic : m_topics->currentText().split(separator, Qt::SkipEmptyParts))
        query.span.topics.push_back(TRY(TopicChoice::parse(topic.toStdString())));
    if (query.span.topics.empty())
        return fail(Error::Kind::Usage, "Choose a topic");
    query.span.from = TRY(Position::parse(valueOf(m_from)));
    if (!valueOf(m_until).empty())
        query.span.until = TRY(Position::parse(valueOf(m_until)));

    query.search = {.keyFormat = valueOf(m_keyFormat),
                    .valueFormat = valueOf(m_valueFormat),
                    .registry = m_session.profile().registry};
    if (const auto text = m_search->text().toStdString(); m_mode->currentIndex() == ExpressionSearch)
        TRY(Expressions::compile(query.search.where = text, ""));
    else if (m_mode->currentIndex() == TextSearch)
        query.search.grep = text;
    else if (!text.empty())
        query.search.key = text;
    query.newestFirst = m_newestFirst->isChecked() && query.span.until;
    query.bytesPerSecond = m_bandwidth->currentData().toInt();
    return query;
}

} // namespace tidemark::ui
