#include "ui/connect/start_page.h"

#include "core/settings/profile_file.h"
#include "ui/common/banners.h"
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
    auto* create = button(tr("New connection"), "newConnection", "primary");
    connect(create, &QPushButton::clicked, this, [this] { emit editRequested(blankProfile()); });
    auto* title = column(
        {heading("Tidemark", 2),
         paragraph(tr("Where every Kafka consumer stands, wherever it keeps its offsets."), Tone::Muted)},
        0, 0.2);
    auto* content = new QWidget;
    content->setMaximumWidth(space(84));
    content->setLayout(column(
        {stretch, row({logo, {title, 1}}, 0, 2), m_banners, m_list, row({create, stretch}), stretch, stretch},
        2.5, 2.5));
    setLayout(column({scrollable(row({stretch, {content, 100}, stretch}))}));
    setFocusProxy(create);
    reload();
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

QWidget* StartPage::cardFor(const Profile& profile)
{
    auto* open = button(tr("Connect"), "openProfile");
    auto* edit = button(tr("Edit"), "editProfile");
    connect(open, &QPushButton::clicked, this, [this, profile] { emit openRequested(profile); });
    connect(edit, &QPushButton::clicked, this, [this, profile] { emit editRequested(profile); });
    QStringList parts{qt(profile.kafka.bootstrap)};
    for (const auto& store : profile.stores)
        parts << qt(nameOf(store.kind));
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
        const auto removed = removeProfile(profile.name);
        const auto restore = [this, profile] {
            const auto saved = saveProfile(profile, "");
            m_banners->announce(saved ? Notice{Tone::Good, tr("Restored %1.").arg(qt(profile.name))}
                                      : Notice{Tone::Bad, qt(saved.error().message)});
            reload();
        };
        m_banners->announce(
            removed ? Notice{Tone::Accent, tr("Removed %1.").arg(qt(profile.name)), tr("Undo"), restore}
                    : Notice{Tone::Bad, qt(removed.error().message)});
        reload();
    });
    remove->setIcon(icon("close"));
    layout->addWidget(iconButton(remove));
    return card;
}

} // namespace tidemark::ui
