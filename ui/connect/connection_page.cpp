#include "ui/connect/connection_page.h"

#include "core/settings/profile_file.h"
#include "ui/common/banners.h"
#include "ui/common/widgets.h"
#include "ui/connect/kafka_form.h"
#include "ui/connect/store_form.h"

#include <QMenu>
#include <QScrollArea>
#include <QTimer>

namespace tidemark::ui {

ConnectionPage::ConnectionPage(const Profile& profile, Millis timeout)
    : m_formerName(profile.name), m_timeout(timeout), m_kafka(new KafkaForm(profile)),
      m_storeList(column({})), m_banners(new Banners)
{
    auto* add = button(tr("Add a store"), "addStore", "menu");
    auto* kinds = new QMenu(add);
    for (const auto* text : {"kafka", "redis://localhost:6379", "zk://localhost:2181"}) {
        const auto spec = *StoreSpec::parse(text);
        addCommand(kinds, qPrintable("add" + qt(nameOf(spec.kind))), qt(nameOf(spec.kind)), {}, [this, spec] {
            auto* store = addStore(spec);
            QTimer::singleShot(50ms, store,
                               [this, store] { findChild<QScrollArea*>()->ensureWidgetVisible(store); });
        });
    }
    add->setMenu(kinds);
    for (const auto& spec : profile.stores)
        addStore(spec);

    auto* content = new QWidget;
    content->setMaximumWidth(space(96));
    content->setLayout(column(
        {heading(profile.kafka.bootstrap.empty() ? tr("New connection") : tr("Edit connection"), 1.5),
         m_kafka, row({heading(tr("Where the offsets are kept")), stretch, add}), m_storeList, stretch},
        2.5, 1.6));

    auto* test = addCommand(this, "test", tr("Test"), Qt::CTRL | Qt::Key_T, [this] { this->test(); });
    auto* cancel =
        addCommand(this, "cancel", tr("Cancel"), QKeySequence::Cancel, [this] { emit rejected(); });
    auto* save =
        addCommand(this, "save", tr("Save and connect"), Qt::CTRL | Qt::Key_Return, [this] { this->save(); });
    auto* buttons = new QWidget;
    buttons->setMaximumWidth(space(91));
    buttons->setLayout(row({button(test), stretch, button(cancel), button(save, "primary")}));
    setLayout(column({{scrollable(row({stretch, {content, 100}, stretch})), 1},
                      m_banners,
                      frame("footer", row({stretch, {buttons, 100}, stretch}, 1.2))},
                     0, 0));
    setFocusProxy(m_kafka);
    if (const auto settings = profile.kafkaWithSecrets(); !settings)
        m_banners->announce({Tone::Accent, tr("Passwords are never saved. Type Kafka's to connect.")});
}

ConnectionPage::~ConnectionPage()
{
    releaseInBackground(std::move(m_cluster));
}

StoreForm* ConnectionPage::addStore(const StoreSpec& spec)
{
    auto* store = m_stores.emplace_back(new StoreForm(spec, m_timeout, [this] { return cluster(); }));
    m_storeList->addWidget(store);
    connect(store, &StoreForm::removeRequested, this, [this, store] {
        std::erase(m_stores, store);
        store->deleteLater();
    });
    return store;
}

Result<Profile> ConnectionPage::profile() const
{
    auto profile = TRY(m_kafka->profile());
    profile.stores.clear();
    for (const auto* store : m_stores) {
        auto spec = TRY(store->spec());
        if (std::ranges::count(profile.stores, spec.identity(), &StoreSpec::identity) == 0)
            profile.stores.push_back(std::move(spec));
    }
    if (profile.stores.empty())
        return fail(Error::Kind::Usage, "Add at least one store");
    TRY(profile.kafkaWithSecrets());
    return profile;
}

Result<std::shared_ptr<Cluster>> ConnectionPage::cluster()
{
    const auto settings = TRY(TRY(m_kafka->profile()).kafkaWithSecrets());
    if (!m_cluster || m_cluster->settings() != settings)
        releaseInBackground(std::exchange(m_cluster, std::make_shared<Cluster>(settings)));
    return m_cluster;
}

void ConnectionPage::test()
{
    const auto cluster = this->cluster();
    if (!cluster)
        return m_kafka->showStatus(qt(cluster.error().message), Tone::Bad);
    m_kafka->showStatus(tr("Connecting…"), Tone::Muted);
    m_testing.start(
        [cluster = *cluster, timeout = m_timeout](const std::stop_token& stop) {
            return ClusterView(*cluster, {timeout, stop}).facts();
        },
        [this](const Result<std::shared_ptr<const ClusterFacts>>& facts) {
            if (!facts)
                return m_kafka->showStatus(qt(facts.error().message), Tone::Bad);
            m_kafka->showStatus(tr("Connected: %1, %2.")
                                    .arg(qt(counted(std::ssize((*facts)->brokers), "broker")),
                                         qt(counted(std::ssize((*facts)->topics), "topic"))),
                                Tone::Good);
            for (auto* store : m_stores)
                store->preview();
        });
}

void ConnectionPage::save()
{
    if (m_saving.running())
        return;
    const auto store = [profile = profile(),
                        formerName = m_formerName](const std::stop_token&) -> Result<Profile> {
        TRY(saveProfile(TRY(profile), formerName));
        return profile;
    };
    m_saving.start(store, [this](const Result<Profile>& saved) {
        if (saved)
            emit accepted(*saved);
        else
            m_banners->announce({Tone::Bad, qt(saved.error().message)});
    });
}

} // namespace tidemark::ui
