#include "ui/shell/keys_dialog.h"

#include "core/text/output.h"
#include "ui/common/widgets.h"
#include "ui/outline/list_outline.h"
#include "ui/outline/outline_view.h"

#include <QDialog>

namespace tidemark::ui {

void showKeys(QWidget* parent)
{
    auto outline = std::make_shared<ListOutline>();
    const auto page = qt(loadText(":/docs/keys.md", 1 << 20).value_or(""));
    constexpr int headerLines = 2;
    for (int line = 0; const auto& text : page.split('\n').filter("|").sliced(headerLines)) {
        const auto cell = [&](int index) { return text.section('|', index, index).trimmed(); };
        outline->addRow(line++, {{.text = cell(1), .strong = true}, {cell(2)}, {cell(3)}});
    }
    auto* table = new OutlineView(
        "keysTable", {{QObject::tr("Where"), 20}, {QObject::tr("Keys"), 34}, {QObject::tr("Action"), 0}});
    table->setOutline(outline);
    auto* dialog = new QDialog(parent);
    dialog->setWindowTitle(QObject::tr("Keys"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setLayout(column({table}, 1));
    dialog->resize(space(124), space(78));
    dialog->open();
}

} // namespace tidemark::ui
