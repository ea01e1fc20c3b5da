#include "ui/connect/secrets_page.h"

#include "core/settings/secrets.h"
#include "ui/common/widgets.h"

#include <QCheckBox>

namespace tidemark::ui {

SecretsPage::SecretsPage(const Profile& profile)
{
    auto* fields = column({}, 0, 0.5);
    ByName<QLineEdit*> edits;
    for (const auto& name : missingSecrets(profile)) {
        auto* edit = edits[name] = lineEdit("secret");
        edit->setEchoMode(QLineEdit::Password);
        edit->setAccessibleName(qt(titleOfSecret(profile, name)));
        fields->addSpacing(space(0.5));
        fields->addWidget(label(edit->accessibleName()));
        fields->addWidget(edit);
    }
    auto* remember = new QCheckBox(tr("Keep in the system's keychain, if there is one"));
    remember->setChecked(!profile.name.empty());
    auto* proceed = addCommand(this, "unlock", tr("Connect"), {}, [this, profile, edits, remember] {
        auto unlocked = profile;
        for (const auto& [name, edit] : edits) {
            if (edit->text().isEmpty())
                return edit->setFocus();
            supplySecret(unlocked, name, edit->text().toStdString());
        }
        emit accepted(unlocked, remember->isChecked());
    });
    for (const auto& [name, edit] : edits)
        connect(edit, &QLineEdit::returnPressed, proceed, &QAction::trigger);
    auto* change =
        addCommand(this, "editInstead", tr("Edit connection"), {}, [this] { emit editRequested(); });
    auto* cancel =
        addCommand(this, "cancel", tr("Cancel"), QKeySequence::Cancel, [this] { emit rejected(); });
    auto* card =
        frame("card", column({heading(tr("Connect to %1").arg(qt(profile.title())), 1.3), fields, remember,
                              row({button(change), stretch, button(cancel), button(proceed, "primary")})},
                             2, 1.6));
    card->setFixedWidth(space(60));
    setLayout(column({stretch, row({stretch, card, stretch}), stretch, stretch}));
    remember->setVisible(!profile.name.empty());
    setFocusProxy(edits.begin()->second);
}

} // namespace tidemark::ui
