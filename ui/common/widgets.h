#pragma once

#include "core/text/words.h"
#include "ui/common/theme.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSettings>
#include <QSplitter>
#include <QToolButton>

class QPlainTextEdit;

namespace tidemark::ui {

/// A multiple of half a line of text, so that spacing follows the font.
int space(double units = 1);
/// Geometry, columns and theme.
QSettings windowSettings();

/// Never interprets its text as HTML.
QLabel* label(const QString& text = {}, Tone tone = Tone::Plain);
/// A label that wraps and can be selected.
QLabel* paragraph(const QString& text = {}, Tone tone = Tone::Plain);
QLabel* heading(const QString& text, double scale = 1.1);
void setText(QLabel* label, const QString& text, Tone tone);
/// Tooltips are always rich text, so users' text must be escaped.
QString plainTip(const QString& text);

/// Sets a property that the style sheet selects on.
void restyle(QWidget* widget, const char* property, const QVariant& value);
QFrame* frame(const char* role, QLayout* layout);
QPushButton* button(const QString& text, const char* objectName, const char* role = nullptr);
/// A button that follows an action's text and state.
QPushButton* button(QAction* action, const char* role = nullptr);
QToolButton* iconButton(QAction* action);
QLineEdit* lineEdit(const char* objectName, const QString& placeholder = {});
QLineEdit* searchEdit(const char* objectName, const QString& placeholder);
QComboBox* comboBox(const char* objectName, const QStringList& items);
/// Read-only, in a fixed-width font.
QPlainTextEdit* textPane(const char* objectName);
QWidget* scrollable(QLayout* layout);
/// Remembers its position under its name.
QSplitter* splitter(const char* name, Qt::Orientation orientation, QWidget* main, QWidget* detail,
                    int detailSize);

/// Adds an action whose shortcut works while `owner` is visible.
QAction* addCommand(QWidget* owner, const char* objectName, const QString& text, const QKeySequence& keys,
                    std::function<void()> run);

/// Parts the commands in `owner`'s menu.
void addSeparator(QWidget* owner);

/// A widget, a layout, or a stretch.
struct LayoutItem {
    LayoutItem(QWidget* widget, int stretch = 0) : widget(widget), stretch(stretch) {}
    LayoutItem(QLayout* layout, int stretch = 0) : layout(layout), stretch(stretch) {}
    LayoutItem() = default;
    QWidget* widget = nullptr;
    QLayout* layout = nullptr;
    int stretch = 1;
};
inline const LayoutItem stretch;

/// Margins and spacing are in units of space().
QBoxLayout* row(std::initializer_list<LayoutItem> items, double margin = 0, double spacing = 1);
QBoxLayout* column(std::initializer_list<LayoutItem> items, double margin = 0, double spacing = 1);
QFormLayout* form();

/// With a capital and a full stop.
QString sentence(std::string_view text);

inline QString numberText(std::optional<std::int64_t> number)
{
    return number ? qt(grouped(*number)) : QStringLiteral("–");
}

} // namespace tidemark::ui
