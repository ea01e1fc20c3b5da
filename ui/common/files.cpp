#include "ui/common/files.h"

#include <QFileDialog>

namespace tidemark::ui {

static QFileDialog* fileDialog(QWidget* parent, const QString& title,
                               std::function<void(const QString&)> chosen)
{
    auto* dialog = new QFileDialog(parent, title);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, std::move(chosen));
    return dialog;
}

void askWhereToSave(QWidget* parent, const QString& name, const QStringList& filters,
                    std::function<void(const QString&)> chosen)
{
    auto* dialog = fileDialog(parent, QObject::tr("Save"), std::move(chosen));
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setNameFilters(filters);
    const auto useEndingOf = [dialog](const QString& filter) {
        dialog->setDefaultSuffix(filter.section("*.", -1).chopped(1));
    };
    useEndingOf(filters.first());
    QObject::connect(dialog, &QFileDialog::filterSelected, dialog, useEndingOf);
    dialog->selectFile(name);
    dialog->open();
}

void askWhatToOpen(QWidget* parent, const QString& title, std::function<void(const QString&)> chosen)
{
    auto* dialog = fileDialog(parent, title, std::move(chosen));
    dialog->setFileMode(QFileDialog::ExistingFile);
    dialog->open();
}

} // namespace tidemark::ui
