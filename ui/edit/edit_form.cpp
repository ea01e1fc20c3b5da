#include "ui/edit/edit_form.h"

#include "core/lag/offsets_report.h"
#include "core/settings/profile_file.h"
#include "ui/common/files.h"
#include "ui/common/widgets.h"

#include <QCheckBox>
#include <QDateTime>
#include <QRegularExpression>

namespace tidemark::ui {

using StrategyKind = Strategy::Kind;

EditForm::EditForm(EditRequest initial, const Profile& profile)
    : m_request(std::move(initial)), m_profiles{profile}
{
    m_request.replaceUnreadable = true; // the preview shows each such value before it is replaced
    if (const auto* reset = std::get_if<ResetRequest>(&m_request.action))
        buildReset(*reset);
    else if (std::holds_alternative<CopyRequest>(m_request.action))
        buildCopy();
    else
        hide();
}

void EditForm::buildReset(const ResetRequest& reset)
{
    m_strategy =
        comboBox("strategy", {tr("To the start of the log"), tr("To the end of the log"), tr("To an offset"),
                              tr("Forward or back by"), tr("Skip through offset"), tr("To a time"),
                              tr("Back to a duration ago"), tr("Keep where it is"), tr("From a CSV file")});
    m_strategy->setAccessibleName(tr("Where to"));
    m_strategy->setCurrentIndex(static_cast<int>(reset.strategy.kind));
    m_argument = lineEdit("argument");
    m_argument->setText(qt(reset.strategy.argument));
    m_argument->setMinimumWidth(space(28));
    m_zone = comboBox("zone", {tr("UTC"), tr("Local time")});
    m_browse = button(tr("Browse…"), "browse");
    m_onlyMissing = new QCheckBox(tr("Only partitions with nothing stored"));
    m_onlyMissing->setObjectName("onlyMissing");
    m_onlyMissing->setChecked(reset.onlyMissing);
    setLayout(row({m_strategy, m_argument, m_zone, m_browse, stretch, m_onlyMissing}));
    showStrategyFields();
    setFocusProxy(Strategy::takesArgument(reset.strategy.kind) ? m_argument
                                                               : static_cast<QWidget*>(m_strategy));

    connect(m_strategy, &QComboBox::currentIndexChanged, this, [this] {
        m_argument->clear(); // an offset is not a shift
        showStrategyFields();
        emit changed();
    });
    connect(m_argument, &QLineEdit::textChanged, this, &EditForm::changed);
    connect(m_zone, &QComboBox::currentIndexChanged, this, &EditForm::changed);
    connect(m_onlyMissing, &QCheckBox::toggled, this, &EditForm::changed);
    connect(m_browse, &QPushButton::clicked, this, [this] {
        askWhatToOpen(this, tr("Offsets file"), [this](const QString& path) { m_argument->setText(path); });
    });
}

void EditForm::showStrategyFields()
{
    const auto kind = static_cast<StrategyKind>(m_strategy->currentIndex());
    const std::map<StrategyKind, QString> hints{
        {StrategyKind::Offset, tr("The next offset to read")},
        {StrategyKind::Shift, tr("100, or -100 to go back")},
        {StrategyKind::SkipThrough, tr("The last offset to skip")},
        {StrategyKind::Time, QDateTime::currentDateTimeUtc().toString("yyyy-MM-dd HH:00:00")},
        {StrategyKind::Duration, tr("15m, 2h or 1d")},
        {StrategyKind::File, tr("topic,partition,offset rows")}};
    m_argument->setVisible(hints.contains(kind));
    m_argument->setPlaceholderText(hints.contains(kind) ? hints.at(kind) : QString());
    m_zone->setVisible(kind == StrategyKind::Time);
    m_browse->setVisible(kind == StrategyKind::File);
    // These two start from what is stored.
    const bool relative = kind == StrategyKind::SkipThrough || kind == StrategyKind::Shift;
    m_onlyMissing->setVisible(!relative || m_onlyMissing->isChecked());
}

void EditForm::buildCopy()
{
    m_cluster = comboBox("toCluster", {tr("This cluster")});
    for (const auto& saved : loadProfiles().value_or(std::vector<Profile>())) {
        if (saved.name != m_profiles.front().name) {
            m_profiles.push_back(saved);
            m_cluster->addItem(qt(saved.name));
        }
    }
    m_store = comboBox("toStore", {});
    m_store->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_group = lineEdit("toGroup", tr("The group to write"));
    m_group->setText(qt(m_request.scopes.front().group.value_or("")));
    m_group->selectAll();
    auto& stores = m_profiles.front().stores;
    if (const auto& wanted = std::get<CopyRequest>(m_request.action).toStore;
        wanted && std::ranges::count(stores, wanted->text, &StoreSpec::text) == 0)
        stores.push_back(*wanted);
    fillStores();
    setLayout(row({label(tr("To")), m_cluster, m_store, label(tr("as")), {m_group, 1}}));
    setFocusProxy(m_group);
    connect(m_cluster, &QComboBox::currentIndexChanged, this, &EditForm::fillStores);
    connect(m_store, &QComboBox::currentIndexChanged, this, &EditForm::changed);
    connect(m_group, &QLineEdit::textChanged, this, &EditForm::changed);
}

void EditForm::fillStores()
{
    auto& stores = m_profiles[m_cluster->currentIndex()].stores;
    std::erase_if(stores, [](const StoreSpec& store) { return !store.requireWritable(); });
    if (std::ranges::count(stores, StoreKind::Kafka, &StoreSpec::kind) == 0)
        stores.emplace_back();
    const auto names = shortStoreNames(stores);
    {
        const QSignalBlocker quiet(m_store);
        m_store->clear();
        for (const auto& store : stores)
            m_store->addItem(qt(names.at(store.text)), qt(store.text));
        m_store->setCurrentIndex(std::max(
            0, m_store->findData(
                   qt(std::get<CopyRequest>(m_request.action).toStore.value_or(m_request.store).text))));
    }
    emit changed();
}

void EditForm::allowRewind()
{
    std::get<UndoRequest>(m_request.action).rewind = true;
    emit changed();
}

Result<Strategy> EditForm::strategy() const
{
    const auto kind = static_cast<StrategyKind>(m_strategy->currentIndex());
    const auto text = m_argument->text().trimmed();
    if (Strategy::takesArgument(kind) && text.isEmpty())
        return fail(Error::Kind::Usage, "");
    auto strategy = TRY(Strategy::parse(kind, text.toStdString()));
    static const QRegularExpression zone(R"(:\d\d(?:[.,]\d+)? ?(?:Z|UTC|[+-][\d:]+)$)");
    if (kind != StrategyKind::Time || m_zone->currentIndex() == 0 || text.contains(zone))
        return strategy;
    // Spelled with its offset, the time means the same in a copied command.
    auto local = QDateTime::fromMSecsSinceEpoch(strategy.number, Qt::UTC);
    local.setTimeSpec(Qt::LocalTime);
    return Strategy::parse(
        kind, local.toOffsetFromUtc(local.offsetFromUtc()).toString(Qt::ISODateWithMs).toStdString());
}

Result<EditRequest> EditForm::request() const
{
    auto request = m_request;
    if (m_strategy) {
        request.action = ResetRequest{TRY(strategy()), m_onlyMissing->isChecked()};
    } else if (m_cluster) {
        const auto& profile = m_profiles[m_cluster->currentIndex()];
        CopyRequest copy{profile.stores[m_store->currentIndex()]};
        if (!m_group->text().trimmed().isEmpty())
            copy.toGroup = m_group->text().trimmed().toStdString();
        if (m_cluster->currentIndex() > 0)
            copy.toProfile = profile;
        else if (copy.toStore->text == request.store.text &&
                 (!copy.toGroup || copy.toGroup == request.scopes.front().group))
            return fail(Error::Kind::Usage, "");
        request.action = copy;
    }
    return request;
}

} // namespace tidemark::ui
