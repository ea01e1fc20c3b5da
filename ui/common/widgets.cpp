#include "ui/common/widgets.h"

#include "core/settings/folders.h"

#include <QApplication>
#include <QFontDatabase>
#include <QKeyEvent>
#include <QPlainTextEdit>
#include <QRegularExpression>
#include <QScrollArea>
#include <QStyle>
#include <QStyledItemDelegate>
#include <QTimer>

namespace tidemark::ui {

int space(double units)
{
    return qRound(QFontMetrics(QApplication::font()).height() * units / 2);
}

QSettings windowSettings()
{
    return {qt(configFolder() + "/window.ini"), QSettings::IniFormat};
}

QLabel* label(const QString& text, Tone tone)
{
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    setText(label, text, tone);
    return label;
}

QLabel* paragraph(const QString& text, Tone tone)
{
    auto* paragraph = label(text, tone);
    paragraph->setWordWrap(true);
    paragraph->setTextInteractionFlags(Qt::TextSelectableByMouse);
    paragraph->setMinimumWidth(space(4)); // one long word must not widen the window
    return paragraph;
}

QLabel* heading(const QString& text, double scale)
{
    auto* heading = label(text);
    auto font = heading->font();
    font.setPointSizeF(font.pointSizeF() * scale);
    font.setWeight(QFont::DemiBold);
    heading->setFont(font);
    heading->setMinimumWidth(space(4));
    return heading;
}

void setText(QLabel* label, const QString& text, Tone tone)
{
    label->setText(text);
    restyle(label, "tone", nameOf(tone));
}

QString plainTip(const QString& text)
{
    return text.isEmpty() ? text
                          : "<span>" + text.left(2000).toHtmlEscaped().replace('\n', "<br>") + "</span>";
}

QString sentence(std::string_view text)
{
    // A name keeps its case, and names come first only before "on" or a colon.
    static const QRegularExpression startsWithName(R"(^\S*(?: on \S+)?[:/]\S)");
    auto result = qt(text);
    if (!result.isEmpty() && !result.contains(startsWithName))
        result[0] = result[0].toUpper();
    return result.endsWith('.') ? result : result + '.';
}

void restyle(QWidget* widget, const char* property, const QVariant& value)
{
    if (widget->property(property) == value)
        return;
    widget->setProperty(property, value);
    if (widget->testAttribute(Qt::WA_WState_Polished)) {
        widget->style()->unpolish(widget);
        widget->style()->polish(widget);
        widget->update();
    }
}

QFrame* frame(const char* role, QLayout* layout)
{
    auto* frame = new QFrame;
    frame->setProperty("role", role);
    frame->setLayout(layout);
    return frame;
}

namespace {

/// No button is a dialog's default, since Enter in a field must not write. On the button itself it may.
class Button final : public QPushButton {
public:
    using QPushButton::QPushButton;

private:
    void keyPressEvent(QKeyEvent* event) override
    {
        const bool enter = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
        enter && !event->isAutoRepeat() ? click() : QPushButton::keyPressEvent(event);
    }
};

} // namespace

QPushButton* button(const QString& text, const char* objectName, const char* role)
{
    auto* button = new Button(text);
    button->setObjectName(objectName);
    button->setAutoDefault(false);
    if (role)
        button->setProperty("role", role);
    return button;
}

QPushButton* button(QAction* action, const char* role)
{
    auto* result = button(action->text(), qPrintable(action->objectName() + "Button"), role);
    const auto follow = [=] {
        result->setText(action->text());
        result->setEnabled(action->isEnabled());
        result->setToolTip(action->shortcut().toString(QKeySequence::NativeText));
    };
    follow();
    QObject::connect(action, &QAction::changed, result, follow);
    QObject::connect(result, &QPushButton::clicked, action, &QAction::trigger);
    return result;
}

QToolButton* iconButton(QAction* action)
{
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    button->setProperty("role", "flat");
    button->setIconSize(QSize(space(2.2), space(2.2)));
    return button;
}

QLineEdit* lineEdit(const char* objectName, const QString& placeholder)
{
    auto* edit = new QLineEdit;
    edit->setObjectName(objectName);
    edit->setPlaceholderText(placeholder);
    return edit;
}

QLineEdit* searchEdit(const char* objectName, const QString& placeholder)
{
    auto* edit = lineEdit(objectName, placeholder);
    edit->addAction(icon("search"), QLineEdit::LeadingPosition);
    auto* clear = edit->addAction(icon("close"), QLineEdit::TrailingPosition);
    clear->setVisible(false);
    QObject::connect(clear, &QAction::triggered, edit, &QLineEdit::clear);
    QObject::connect(edit, &QLineEdit::textChanged, clear,
                     [clear](const QString& text) { clear->setVisible(!text.isEmpty()); });
    addCommand(edit, "find", QObject::tr("Find"), QKeySequence::Find, [edit] {
        edit->setFocus();
        edit->selectAll();
    });
    return edit;
}

QComboBox* comboBox(const char* objectName, const QStringList& items)
{
    auto* box = new QComboBox;
    box->setObjectName(objectName);
    box->setItemDelegate(new QStyledItemDelegate(box));
    box->addItems(items);
    return box;
}

QWidget* scrollable(QLayout* layout)
{
    auto* content = new QWidget;
    content->setLayout(layout);
    auto* area = new QScrollArea;
    area->setWidgetResizable(true);
    area->setFocusPolicy(Qt::NoFocus);
    area->setWidget(content);
    return area;
}

QSplitter* splitter(const char* name, Qt::Orientation orientation, QWidget* main, QWidget* detail,
                    int detailSize)
{
    auto* splitter = new QSplitter(orientation);
    splitter->addWidget(main);
    splitter->addWidget(detail);
    splitter->setStretchFactor(0, 1);
    splitter->setSizes({detailSize * 2, detailSize});
    const auto key = QString("splitters/") + name;
    splitter->restoreState(windowSettings().value(key).toByteArray());
    splitter->setChildrenCollapsible(false); // no key would open one again
    splitter->setHandleWidth(1);
    auto* settled = new QTimer(splitter);
    settled->setSingleShot(true);
    QObject::connect(splitter, &QSplitter::splitterMoved, settled, [settled] { settled->start(300); });
    QObject::connect(settled, &QTimer::timeout, splitter,
                     [=] { windowSettings().setValue(key, splitter->saveState()); });
    return splitter;
}

QAction* addCommand(QWidget* owner, const char* objectName, const QString& text, const QKeySequence& keys,
                    std::function<void()> run)
{
    auto* action = new QAction(text, owner);
    action->setObjectName(objectName);
    action->setShortcut(keys);
    if (!keys.isEmpty())
        action->setToolTip(action->toolTip() + " (" + keys.toString(QKeySequence::NativeText) + ")");
    QObject::connect(action, &QAction::triggered, owner, [run = std::move(run)] { run(); });
    owner->addAction(action);
    return action;
}

void addSeparator(QWidget* owner)
{
    auto* separator = new QAction(owner);
    separator->setSeparator(true);
    owner->addAction(separator);
}

static QBoxLayout* box(QBoxLayout::Direction direction, std::initializer_list<LayoutItem> items,
                       double margin, double spacing)
{
    auto* layout = new QBoxLayout(direction);
    layout->setContentsMargins(QMargins() + space(margin));
    layout->setSpacing(space(spacing));
    for (const auto& item : items) {
        if (item.widget)
            layout->addWidget(item.widget, item.stretch);
        else if (item.layout)
            layout->addLayout(item.layout, item.stretch);
        else
            layout->addStretch(item.stretch);
    }
    return layout;
}

QBoxLayout* row(std::initializer_list<LayoutItem> items, double margin, double spacing)
{
    return box(QBoxLayout::LeftToRight, items, margin, spacing);
}

QBoxLayout* column(std::initializer_list<LayoutItem> items, double margin, double spacing)
{
    return box(QBoxLayout::TopToBottom, items, margin, spacing);
}

QPlainTextEdit* textPane(const char* objectName)
{
    auto* pane = new QPlainTextEdit;
    pane->setObjectName(objectName);
    pane->setProperty("role", "bare");
    pane->setReadOnly(true);
    pane->setTabChangesFocus(true);
    pane->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    return pane;
}

namespace {

/// Qt lets a label grow only so much, which leaves it above the text of a padded field.
class LevelForm final : public QFormLayout {
public:
    void setGeometry(const QRect& area) override
    {
        QFormLayout::setGeometry(area);
        for (int row = 0; row < rowCount(); ++row) {
            auto *title = itemAt(row, LabelRole), *field = itemAt(row, FieldRole);
            if (!title || !field || title->isEmpty() || field->geometry().height() > space(5))
                continue;
            auto place = title->geometry();
            place.setHeight(std::max(place.height(), field->geometry().height()));
            title->setGeometry(place);
        }
    }
};

} // namespace

QFormLayout* form()
{
    auto* layout = new LevelForm;
    layout->setContentsMargins({});
    layout->setHorizontalSpacing(space(2));
    layout->setVerticalSpacing(space(1));
    layout->setLabelAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    layout->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    return layout;
}

} // namespace tidemark::ui
