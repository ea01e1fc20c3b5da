#include "ui/connect/connection_page.h"

#include "core/access/jump_host.h"
#include "core/settings/profile_file.h"
#include "core/settings/secrets.h"
#include "ui/common/banners.h"
#include "ui/common/files.h"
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
    for (const auto* text :
         {"kafka", "redis://localhost:6379", "zk://localhost:2181",
          "postgresql://localhost:5432/postgres?table=offsets", "mysql://localhost:3306/mysql?table=offsets",
          "sqlite:///offsets.db?table=offsets", "checkpoint:///checkpoint"}) {
        const auto spec = *StoreSpec::parse(text);
        const auto title = spec.kind == StoreKind::Checkpoint ? tr("Spark checkpoint") : qt(spec.product());
        auto* command = addCommand(kinds, qPrintable("add" + qt(spec.product())), title, {}, [this, spec] {
            auto* store = addStore(spec);
            reveal(store);
            store->setFocus(Qt::TabFocusReason); // which selects the default address
        });
        if (spec.kind == StoreKind::Kafka)
            connect(kinds, &QMenu::aboutToShow, this, [this, command] {
                command->setEnabled(std::ranges::count(m_stores, StoreKind::Kafka, &StoreForm::kind) == 0);
            });
    }
    add->setMenu(kinds);
    for (const auto& spec : profile.stores)
        addStore(spec)->keepLayout();

    auto* importing = addCommand(this, "importProperties", tr("Import client.properties…"), {}, [this] {
        askWhatToOpen(this, tr("Client properties"),
                      [this](const QString& path) { m_kafka->importProperties(path); });
    });
    auto* content = new QWidget;
    content->setMaximumWidth(space(96));
    content->setLayout(column(
        {row({heading(profile.kafka.bootstrap.empty() ? tr("New connection") : tr("Edit connection"), 1.5),
              stretch, button(importing)}),
         m_kafka, row({heading(tr("Where the offsets are kept")), stretch, add}), m_storeList, stretch},
        2.5, 1.6));

    auto* test = addCommand(this, "test", tr("Test"), Qt::CTRL | Qt::Key_T, [this] { this->test(); });
    auto* cancel =
        addCommand(this, "cancel", tr("Cancel"), QKeySequence::Cancel, [this] { emit rejected(); });
    auto* save =
        addCommand(this, "save", tr("Save and connect"), Qt::CTRL | Qt::Key_Return, [this] { this->save(); });
    auto* buttons = new QWidget;
    buttons->setMaximumWidth(space(91));
    m_lastInOrder = {button(test), button(cancel), button(save, "primary")};
    buttons->setLayout(row({m_lastInOrder[0], stretch, m_lastInOrder[1], m_lastInOrder[2]}));
    setLayout(column({{scrollable(row({stretch, {content, 100}, stretch})), 1},
                      m_banners,
                      frame("footer", row({stretch, {buttons, 100}, stretch}, 1.2))},
                     0, 0));
    setFocusProxy(m_kafka);
}

ConnectionPage::~ConnectionPage()
{
    releaseInBackground(std::move(m_jump));
}

void ConnectionPage::reveal(QWidget* widget)
{
    // Once the layout has made room for it.
    QTimer::singleShot(50ms, widget,
                       [this, widget] { findChild<QScrollArea*>()->ensureWidgetVisible(widget); });
}

StoreForm* ConnectionPage::addStore(const StoreSpec& spec)
{
    auto* store = m_stores.emplace_back(new StoreForm(
        spec, m_timeout, [this] { return kafkaOnly(); },
        [this](const StoreSpec& found) { return lists(found); }));
    m_storeList->addWidget(store);
    if (store->parentWidget()) {
        store->show();
        // A new widget joins the end of the window's tab order.
        auto* last = window()->previousInFocusChain();
        while (!store->isAncestorOf(last) || (last->focusPolicy() & Qt::TabFocus) == 0)
            last = last->previousInFocusChain();
        for (auto* next : m_lastInOrder)
            setTabOrder(std::exchange(last, next), next);
    }
    connect(store, &StoreForm::addRequested, this,
            [this](const StoreSpec& found) { addStore(found)->preview(); });
    connect(store, &StoreForm::grew, this, &ConnectionPage::reveal);
    connect(store, &StoreForm::removeRequested, this, [this, store] {
        std::erase(m_stores, store);
        store->deleteLater();
    });
    return store;
}

bool ConnectionPage::lists(const StoreSpec& spec) const
{
    return std::ranges::any_of(m_stores, [&](const StoreForm* store) {
        const auto listed = store->spec();
        return listed && listed->identity() == spec.identity();
    });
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
    return profile;
}

Result<Profile> ConnectionPage::kafkaOnly()
{
    auto profile = TRY(m_kafka->profile());
    profile.stores.clear();
    releaseInBackground(std::exchange(m_jump, JumpHost::named(profile.kafka.jumpHost)));
    return profile;
}

void ConnectionPage::test()
{
    m_kafka->showStatus(tr("Connecting…"), Tone::Muted);
    const auto run = [profile = kafkaOnly(),
                      timeout = m_timeout](const std::stop_token& stop) -> Result<std::vector<Finding>> {
        return diagnose(TRY(Connection::open(TRY(profile), {timeout, stop})));
    };
    m_testing.start(run, [this](const Result<std::vector<Finding>>& findings) {
        if (!findings)
            return m_kafka->showStatus(sentence(findings.error().message), Tone::Bad);
        m_kafka->showFindings(*findings);
        if (std::ranges::count(*findings, Finding::Outcome::Failed, &Finding::outcome) > 0)
            reveal(m_kafka->findChild<QWidget*>("kafkaStatus"));
        for (auto* store : std::ranges::count(*findings, "permission", &Finding::step) > 0
                               ? m_stores
                               : std::vector<StoreForm*>())
            store->preview();
    });
}

void ConnectionPage::save()
{
    if (m_saving.running())
        return;
    using Saved = Result<std::pair<Profile, Result<>>>;
    const auto store = [profile = profile(), formerName = m_formerName](const std::stop_token&) -> Saved {
        const auto former = loadProfile(formerName);
        TRY(saveProfile(TRY(profile), formerName));
        if (former && former->name != profile->name)
            forgetSecrets(*former);
        return std::pair(*profile, keepSecrets(*profile));
    };
    m_saving.start(store, [this](const Saved& saved) {
        if (saved)
            emit accepted(saved->first, saved->second ? QString() : qt(saved->second.error().message));
        else
            m_banners->announce({Tone::Bad, qt(saved.error().message)});
    });
}

} // namespace tidemark::ui
