#include "ui/records/record_detail.h"

#include "core/expr/json_text.h"
#include "ui/common/widgets.h"

#include <QHeaderView>
#include <QPlainTextEdit>
#include <QTabBar>
#include <QTreeWidget>

#include <ranges>

namespace tidemark::ui {

/// Laying out more would stall the window. Copy and export have it all.
constexpr std::size_t mostShownBytes = 16 * 1024, mostShownChildren = 500;
constexpr int pathRole = Qt::UserRole, jsonRole = Qt::UserRole + 1;

static QTreeWidget* treePane(const char* name)
{
    auto* pane = new QTreeWidget;
    pane->setObjectName(name);
    pane->setColumnCount(2);
    pane->setHeaderHidden(true);
    pane->setUniformRowHeights(true);
    pane->setColumnWidth(0, space(30));
    return pane;
}

static QString hexDump(std::string_view bytes)
{
    QString text;
    for (std::size_t at = 0; at < bytes.size(); at += 16) {
        QByteArray line = QByteArrayView(bytes.substr(at, 16)).toByteArray();
        text += QString("%1  %2  ").arg(at, 8, 16, QChar('0')).arg(QString(line.toHex(' ')), -47);
        std::ranges::replace_if(line, [](char byte) { return byte < 0x20 || byte > 0x7e; }, '.');
        text += line + '\n';
    }
    return text;
}

RecordDetail::RecordDetail(const QList<QAction*>& commands)
    : m_title(heading({}, 1)), m_problem(paragraph({}, Tone::Bad)), m_tabs(new QTabWidget),
      m_tree(treePane("jsonTree")), m_text(textPane("recordText")), m_hex(textPane("recordHex")),
      m_headers(treePane("recordHeaders")),
      m_addColumn(addCommand(m_tree, "addColumn", tr("Add as a column"), {}, [this] {
          emit columnRequested(m_tree->currentItem()->data(0, pathRole).toString());
      }))
{
    m_title->setObjectName("recordTitle");
    m_problem->setObjectName("recordProblem");
    m_tabs->setObjectName("recordTabs");
    m_tabs->addTab(m_tree, tr("Tree"));
    m_tabs->addTab(m_text, tr("Text"));
    m_tabs->addTab(m_hex, tr("Hex"));
    m_tabs->addTab(m_headers, tr("Key and headers"));
    m_tree->setContextMenuPolicy(Qt::ActionsContextMenu);
    m_headers->setRootIsDecorated(false);
    auto* top = row({{column({m_title, m_problem}, 0, 0.2), 1}, button(m_addColumn)}, 1);
    for (auto* command : commands)
        top->addWidget(button(command));
    setLayout(column({top, {m_tabs, 1}}, 0, 0));

    connect(m_tabs, &QTabWidget::currentChanged, this, &RecordDetail::fillTab);
    connect(m_tabs, &QTabWidget::currentChanged, this, [this](int tab) { m_chosenTab = tab; });
    connect(m_tree, &QTreeWidget::currentItemChanged, this, [this](const QTreeWidgetItem* item) {
        m_addColumn->setEnabled(item && item->data(0, pathRole).isValid());
    });
    connect(m_tree, &QTreeWidget::itemExpanded, this, [this](QTreeWidgetItem* item) {
        if (item->childCount() == 0)
            addChildren(item, item->data(0, jsonRole).toByteArray().toStdString(),
                        item->data(0, pathRole).toString());
    });
}

void RecordDetail::showRecord(SharedRecord shown, std::string_view problem)
{
    if (std::exchange(m_record, std::move(shown)) == m_record || !m_record)
        return;
    const auto& record = m_record->kept.record();
    m_title->setText(tr("%1:%2  ›  offset %3  ·  %4")
                         .arg(qt(record.topic))
                         .arg(record.partition)
                         .arg(numberText(record.offset),
                              record.value ? qt(byteSize(std::ssize(*record.value))) : tr("null value")));
    m_problem->setText(problem.empty() ? QString() : sentence(problem));
    m_problem->setVisible(!problem.empty());
    const auto value = trimmed(m_record->kept.match().value.value_or(""));
    const bool tree = m_record->isJson && (value.starts_with('{') || value.starts_with('['));
    const int chosen = m_chosenTab;
    m_tabs->setTabEnabled(0, tree);
    m_tabs->setCurrentIndex(chosen == 0 && !tree ? 1 : chosen);
    m_chosenTab = chosen; // only the user's own choice counts
    fillTab();
}

void RecordDetail::fillTab()
{
    m_addColumn->setEnabled(false);
    if (!m_record)
        return;
    const auto& match = m_record->kept.match();
    const auto rest = [](std::string_view all) {
        return all.size() > mostShownBytes ? tr("\n… %1 in all. Copy or export the record for the rest.")
                                                 .arg(qt(byteSize(std::ssize(all))))
                                           : QString();
    };
    const auto text = [](Bytes bytes) { return bytes ? qt(printable(cutUtf8(*bytes, 2000))) : tr("(null)"); };
    const auto* pane = m_tabs->currentWidget();
    if (pane == m_tree) {
        m_tree->clear();
        addChildren(m_tree->invisibleRootItem(), match.value.value_or(""), "value");
    } else if (pane == m_text) {
        const auto value = match.value.value_or("");
        QStringList lines;
        for (const auto line : split(cutUtf8(value, mostShownBytes), '\n'))
            lines << qt(printable(line));
        m_text->setPlainText(lines.join('\n') + rest(value));
        m_text->setPlaceholderText(match.value ? tr("The value is empty.")
                                               : tr("The value is null: a tombstone."));
    } else if (pane == m_hex) {
        const auto raw = match.raw->value.value_or("");
        m_hex->setPlainText(hexDump(raw.substr(0, mostShownBytes)) + rest(raw));
    } else {
        m_headers->clear();
        m_headers->addTopLevelItem(new QTreeWidgetItem({tr("(key)"), text(match.key)}));
        for (const auto& header : match.raw->headers | std::views::take(mostShownChildren))
            m_headers->addTopLevelItem(new QTreeWidgetItem({text(header.name), text(header.value)}));
    }
}

void RecordDetail::addChildren(QTreeWidgetItem* parent, std::string_view json, const QString& path)
{
    // Text that holds JSON opens too, as json() would open it.
    const auto inner = json.starts_with('"') ? jsonText(json) : std::string(json);
    const auto base = json.starts_with('"') ? "json(" + path + ")" : path;
    const auto children = jsonChildren(inner, mostShownChildren);
    for (const auto& child : children) {
        auto* item = new QTreeWidgetItem(
            parent, {qt(printable(cutUtf8(child.name, 200))), qt(printable(cutUtf8(child.summary, 2000)))});
        item->setData(0, pathRole, base + qt(child.step));
        item->setForeground(child.container ? 1 : 0, colorOf(Tone::Muted));
        if (child.container || child.json.starts_with("\"{") || child.json.starts_with("\"[")) {
            item->setData(0, jsonRole, QByteArray::fromStdString(child.json));
            item->setChildIndicatorPolicy(QTreeWidgetItem::ShowIndicator);
        }
    }
    if (children.size() == mostShownChildren)
        parent->addChild(
            new QTreeWidgetItem({"…", tr("Only the first %1 are shown.").arg(mostShownChildren)}));
}

} // namespace tidemark::ui
