#include "ui/session/alerts_form.h"

#include "core/text/numbers.h"
#include "core/text/times.h"
#include "ui/common/widgets.h"
#include "ui/offsets/state_look.h"
#include "ui/session/alerting.h"

#include <QCheckBox>

#include <ranges>

namespace tidemark::ui {

QWidget* alertsButton(Alerting& alerting)
{
    auto* fields = form();
    fields->addRow(label(QObject::tr("Notify me when a group is"), Tone::Muted));
    const auto change = [&alerting](const auto& edit) {
        auto rules = alerting.rules();
        edit(rules);
        alerting.setRules(rules);
    };
    for (const auto defaults = AlertRules().statuses; const auto status : defaults | std::views::reverse) {
        auto* box = new QCheckBox(wordFor(status));
        box->setChecked(alerting.rules().statuses.contains(status));
        QObject::connect(box, &QCheckBox::toggled, &alerting, [=](bool on) {
            change([&](AlertRules& rules) {
                on ? void(rules.statuses.insert(status)) : void(rules.statuses.erase(status));
            });
        });
        fields->addRow(box);
    }
    const auto addLimit = [&](const QString& title, QLineEdit* edit, const std::string& text, auto member,
                              auto parse) {
        edit->setText(qt(text));
        QObject::connect(edit, &QLineEdit::textChanged, &alerting, [=](const QString& typed) {
            restyle(edit, "invalid", !typed.isEmpty() && !parse(typed.toStdString()));
        });
        QObject::connect(edit, &QLineEdit::editingFinished, &alerting, [=] {
            if (const auto limit = parse(edit->text().toStdString()); limit || edit->text().isEmpty())
                change(
                    [&](AlertRules& rules) { rules.*member = limit ? std::optional(*limit) : std::nullopt; });
        });
        fields->addRow(title, edit);
    };
    const auto& rules = alerting.rules();
    addLimit(QObject::tr("Lag over"), lineEdit("alertLag", QObject::tr("e.g. 100000")),
             rules.mostLag ? fmt::to_string(*rules.mostLag) : "", &AlertRules::mostLag,
             [](const std::string& text) { return parseCount(text, "lag"); });
    addLimit(QObject::tr("Age over"), lineEdit("alertAge", QObject::tr("e.g. 15m")),
             rules.mostAge ? fmt::format("{}s", *rules.mostAge / 1s) : "", &AlertRules::mostAge,
             [](const std::string& text) { return parseDuration(text); });

    auto* opener = button(QObject::tr("Alerts…"), "alerts");
    // Not a menu, which would keep Tab and the arrow keys to itself.
    auto* popup = frame("popup", column({fields}, 1.2));
    popup->setParent(opener, Qt::Popup);
    QObject::connect(opener, &QPushButton::clicked, popup, [=] {
        popup->adjustSize();
        popup->move(
            opener->mapToGlobal(QPoint(opener->width() - popup->width(), -popup->height() - space(0.4))));
        popup->show();
        popup->findChild<QCheckBox*>()->setFocus();
    });
    return opener;
}

} // namespace tidemark::ui
