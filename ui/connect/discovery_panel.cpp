#include "ui/connect/discovery_panel.h"

#include "core/settings/connection.h"
#include "ui/common/widgets.h"

namespace tidemark::ui {

DiscoveryPanel::DiscoveryPanel(std::function<bool(const StoreSpec&)> inUse)
    : m_inUse(std::move(inUse)), m_status(paragraph()), m_close(button(tr("Cancel"), "closeDiscovery")),
      m_rows(column({}, 0, 1.4))
{
    setProperty("role", "inset");
    m_status->setObjectName("discoveryStatus");
    setLayout(column({row({{m_status, 1}, m_close}), m_rows}, 1.2, 1.2));
    connect(m_close, &QPushButton::clicked, this, [this] {
        m_looking.cancel();
        m_tick.stop();
        hide();
    });
}

void DiscoveryPanel::start(const Result<StoreSpec>& address, const Result<Profile>& kafka, Millis timeout)
{
    while (const std::unique_ptr<QLayoutItem> item{m_rows->takeAt(0)})
        delete item->widget();
    m_anyChosen = false;
    m_looking.cancel();
    show();
    if (!address || !kafka)
        return showResult(std::unexpected(address ? kafka.error() : address.error()));
    m_close->setText(tr("Cancel"));
    setText(m_status, tr("Connecting…"), Tone::Muted);
    const auto counts = std::make_shared<std::array<std::atomic<std::int64_t>, 2>>();
    m_tick.disconnect();
    m_tick.callOnTimeout(this, [this, counts] {
        if (const auto& [visited, total] = *counts; visited > 0)
            m_status->setText(
                total > 0 ? tr("Looked at %1 of %2 names…").arg(numberText(visited), numberText(total))
                          : tr("Looked at %1 names…").arg(numberText(visited)));
    });
    m_tick.start(100ms);
    const auto look = [address = *address, kafka = *kafka, timeout,
                       counts](const std::stop_token& stop) -> Result<Discovery> {
        const auto connection = TRY(Connection::open(kafka, {timeout, stop}));
        auto view = connection.view();
        return discover(connection.reach(address), view,
                        [&](std::int64_t visited, std::optional<std::int64_t> total) {
                            (*counts)[0] = visited;
                            (*counts)[1] = total.value_or(0);
                        });
    };
    m_looking.start(look, [this](const Result<Discovery>& found) {
        showResult(found);
        emit answered();
    });
}

void DiscoveryPanel::showResult(const Result<Discovery>& found)
{
    m_tick.stop();
    m_close->setText(tr("Close"));
    if (!found)
        return setText(m_status, sentence(found.error().message), Tone::Bad);
    const auto names = qt(counted(found->visited, "name"));
    QStringList sentences{
        found->proposals.empty()
            ? tr("Found no offsets of this cluster's topics among %1.").arg(names)
            : tr("Found %1 among %2.").arg(qt(counted(std::ssize(found->proposals), "layout")), names)};
    for (const auto& note : found->notes)
        sentences << qt(note);
    setText(m_status, sentences.join(' '),
            found->proposals.empty() || !found->whole ? Tone::Warning : Tone::Plain);
    constexpr std::size_t mostRows = 100;
    for (const auto& proposal : found->proposals | std::views::take(mostRows))
        m_rows->addWidget(rowFor(proposal));
    if (found->doubtful.empty())
        return;
    auto* more = button(tr("Show %1 left out").arg(found->doubtful.size()), "showDoubtful");
    auto* holder = new QWidget;
    holder->setLayout(row({more, stretch}));
    m_rows->addWidget(holder);
    connect(more, &QPushButton::clicked, this, [this, holder, doubtful = found->doubtful] {
        holder->hide();
        for (const auto& proposal : doubtful)
            m_rows->addWidget(rowFor(proposal));
    });
}

QWidget* DiscoveryPanel::rowFor(const Proposal& proposal)
{
    auto* confidence = label(sentence(nameOf(proposal.confidence)).chopped(1),
                             std::array{Tone::Muted, Tone::Warning, Tone::Accent, Tone::Good}.at(
                                 static_cast<std::size_t>(proposal.confidence)));
    confidence->setMinimumWidth(space(8));
    confidence->setAlignment(Qt::AlignTop);
    const auto& store = proposal.store;
    const auto layout = store.pattern() + (store.layout.value ? " = " + store.layout.value->text() : "");
    auto* name = paragraph(qt(printable(layout)) +
                           (store.database > 0 ? tr("  (database %1)").arg(store.database) : ""));
    name->setToolTip(plainTip(qt(store.text)));
    auto* words = column({name, paragraph(qt(proposal.summary()), Tone::Muted)}, 0, 0.2);
    for (const auto& remark : proposal.remarks)
        words->addWidget(
            paragraph(qt(remark), proposal.confidence == Confidence::Doubtful ? Tone::Muted : Tone::Warning));
    const bool inUse = m_inUse(store);
    m_anyChosen |= inUse; // so another is added beside it, and not in its place
    auto* use = button(inUse ? tr("In use") : tr("Use"), "useLayout");
    use->setEnabled(!inUse);
    connect(use, &QPushButton::clicked, this, [this, use, store] {
        use->setText(tr("Added"));
        m_close->setFocus(); // or the keyboard would pass on to the address
        use->setEnabled(false);
        emit chosen(store, !std::exchange(m_anyChosen, true));
    });
    auto* widget = new QWidget;
    widget->setLayout(row({confidence, {words, 1}, column({use, stretch})}));
    return widget;
}

} // namespace tidemark::ui
