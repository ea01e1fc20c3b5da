#include "ui/connect/start_page.h"

#include "core/settings/profile_file.h"
#include "core/settings/secrets.h"
#include "core/text/output.h"
#include "ui/common/banners.h"
#include "ui/common/files.h"
#include "ui/common/widgets.h"

namespace tidemark::ui {

Profile blankProfile()
{
    return {.stores{StoreSpec()}};
}

StartPage::StartPage() : m_list(column({})), m_banners(new Banners(0))
{
    auto* logo = label();
    logo->setPixmap(icon("tidemark").pixmap(QSize(space(7), space(7)), devicePixelRatioF()));
    auto* create = button(tr("New connection"), "newConnection");
    connect(create, &QPushButton::clicked, this, [this] { emit editRequested(blankProfile()); });
    auto* importing = button(addCommand(this, "importProfiles", tr("Import…"), {}, [this] {
        askWhatToOpen(this, tr("Shared connections"), [this](const QString& path) { offerImport(path); });
    }));
    auto* title = column(
        {heading("Tidemark", 2),
         paragraph(tr("Where every Kafka consumer stands, wherever it keeps its offsets."), Tone::Muted)},
        0, 0.2);
    auto* content = new QWidget;
    content->setMaximumWidth(space(84));
    content->setLayout(column({stretch, row({logo, {title, 1}}, 0, 2), m_banners, m_list,
                               row({create, importing, stretch}), stretch, stretch},
                              2.5, 2.5));
    setLayout(column({scrollable(row({stretch, {content, 100}, stretch}))}));
    reload();
    auto* first = findChild<QPushButton*>("openProfile");
    setFocusProxy(first ? first : create);
    restyle(focusProxy(), "role", "primary");
}

void StartPage::reload()
{
    while (const std::unique_ptr<QLayoutItem> item{m_list->takeAt(0)})
        item->widget()->deleteLater();
    const auto profiles = loadProfiles();
    if (!profiles)
        return m_banners->announce({Tone::Bad, qt(profiles.error().message)});
    for (const auto& profile : *profiles)
        m_list->addWidget(cardFor(profile));
    if (profiles->empty())
        m_list->addWidget(paragraph(tr("Start with a cluster's address. Add Redis or ZooKeeper if your jobs "
                                       "keep their offsets there. Looking never writes to any of them.")));
}

void StartPage::change(const std::function<Result<>()>& work, const Notice& done)
{
    m_changing.start([work](const std::stop_token&) { return work(); },
                     [this, done](const Result<>& result) {
                         m_banners->announce(result ? done : Notice{Tone::Bad, qt(result.error().message)});
                         reload();
                     });
}

void StartPage::offerImport(const QString& path)
{
    const auto profiles = readProfiles(path.toStdString());
    if (!profiles)
        return m_banners->announce({Tone::Bad, qt(profiles.error().message)});
    const auto takeIn = [this, profiles = *profiles] {
        change([profiles] { return importProfiles(profiles); },
               {Tone::Good, tr("Imported %1.").arg(qt(counted(std::ssize(profiles), "connection")))});
    };
    QStringList commands;
    for (const auto& profile : *profiles) {
        for (const auto& command : profile.commands())
            commands << tr("%1 runs: %2").arg(qt(printable(profile.name)), qt(printable(command)));
    }
    if (commands.isEmpty())
        return takeIn();
    m_banners->announce({Tone::Warning,
                         tr("Nothing is imported yet. Connecting would run these on your computer:\n%1")
                             .arg(commands.join('\n')),
                         tr("I trust them: import"), takeIn});
}

QWidget* StartPage::cardFor(const Profile& profile)
{
    auto* open = button(tr("Connect"), "openProfile");
    auto* edit = button(tr("Edit"), "editProfile");
    connect(open, &QPushButton::clicked, this, [this, profile] { emit openRequested(profile); });
    connect(edit, &QPushButton::clicked, this, [this, profile] { emit editRequested(profile); });
    QStringList parts{qt(profile.kafka.bootstrap)};
    for (const auto& store : profile.stores)
        parts << qt(store.product());
    parts.removeDuplicates();
    auto* safety = label(profile.safety == Safety::Normal ? QString() : qt(nameOf(profile.safety)),
                         profile.safety == Safety::Production ? Tone::Bad : Tone::Accent);
    auto* layout = row({{column({row({heading(qt(profile.name), 1.05), safety, stretch}),
                                 paragraph(parts.join("  ·  "), Tone::Muted)},
                                0, 0.3),
                         1},
                        open,
                        edit},
                       1.6);
    auto* card = frame("card", layout);

    auto* remove = addCommand(card, "removeProfile", tr("Remove"), {}, [this, profile] {
        const auto kept = std::make_shared<Profile>();
        const auto restore = [this, kept] {
            const auto save = [kept]() -> Result<> {
                TRY(saveProfile(*kept, ""));
                return keepSecrets(*kept);
            };
            change(save, {Tone::Good, tr("Restored %1.").arg(qt(kept->name))});
        };
        change([kept, profile] { return removeProfile((*kept = withKeychainSecrets(profile)).name); },
               {Tone::Accent, tr("Removed %1.").arg(qt(profile.name)), tr("Undo"), restore});
    });
    auto* share = addCommand(
        card, "exportProfile", tr("Save a copy to share, with no passwords…"), {}, [this, profile] {
            askWhereToSave(
                this, "connection", {tr("Connections (*.toml)")}, [this, profile](const QString& path) {
                    change(
                        [path, profile] { return saveFile(path.toStdString(), profilesText({&profile, 1})); },
                        {Tone::Good, tr("Saved %1, with no passwords.").arg(path)});
                });
        });
    share->setIcon(icon("export"));
    layout->addWidget(iconButton(share));
    remove->setIcon(icon("close"));
    layout->addWidget(iconButton(remove));
    return card;
}

} // namespace tidemark::ui
