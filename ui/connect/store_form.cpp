#include "ui/connect/store_form.h"

#include "core/diagnosis/diagnosis.h"
#include "ui/common/widgets.h"
#include "ui/connect/discovery_panel.h"
#include "ui/connect/store_fields.h"

namespace tidemark::ui {

StoreForm::StoreForm(const StoreSpec& spec, Millis timeout, std::function<Result<Profile>()> kafka,
                     std::function<bool(const StoreSpec&)> inUse)
    : m_kind(spec.kind), m_timeout(timeout), m_kafka(std::move(kafka)), m_text(lineEdit("storeString")),
      m_status(paragraph()), m_discovery(new DiscoveryPanel(std::move(inUse)))
{
    setProperty("role", "card");
    m_fields = new StoreFields(spec, m_text);
    m_status->setObjectName("storeStatus");
    auto* remove =
        addCommand(this, "removeStore", tr("Remove this store"), {}, [this] { emit removeRequested(); });
    remove->setIcon(icon("close"));
    auto* find = button(addCommand(this, "discover", tr("Find offsets"), {}, [this] { discover(); }));
    find->setToolTip(tr("Look through the server for offsets in any layout. This never writes."));
    const auto title = m_kind == StoreKind::Kafka        ? tr("Kafka consumer groups")
                       : m_kind == StoreKind::Checkpoint ? tr("Spark checkpoint")
                                                         : qt(spec.product());
    setLayout(column(
        {row({heading(title, 1), stretch, find, iconButton(remove)}), m_discovery, m_fields, m_status}, 1.6));
    find->setVisible(m_kind != StoreKind::Kafka && m_kind != StoreKind::Checkpoint);
    m_fields->setVisible(m_kind != StoreKind::Kafka);
    setFocusProxy(m_kind == StoreKind::Kafka ? nullptr : m_fields);
    m_discovery->hide();
    m_status->hide();
    m_text->setText(qt(spec.text));
    m_text->setCursorPosition(0);

    m_typingPause.setSingleShot(true);
    m_typingPause.setInterval(600ms);
    connect(&m_typingPause, &QTimer::timeout, this, &StoreForm::preview);
    connect(m_fields, &StoreFields::edited, this, &StoreForm::composeText);
    connect(m_fields, &StoreFields::settled, &m_typingPause, qOverload<>(&QTimer::start));
    connect(m_text, &QLineEdit::textEdited, this, &StoreForm::validate);
    connect(m_text, &QLineEdit::editingFinished, this, [this] {
        if (const auto parsed = this->spec(); parsed && m_text->isModified())
            adopt(*parsed);
    });
    connect(m_discovery, &DiscoveryPanel::answered, this, [this] { emit grew(m_discovery); });
    connect(m_discovery, &DiscoveryPanel::chosen, this, [this](const StoreSpec& found, bool first) {
        first && !std::exchange(m_keepsLayout, true) ? adopt(found) : emit addRequested(found);
    });
}

void StoreForm::composeText()
{
    m_text->setText(qt(m_fields->text()));
    m_text->setCursorPosition(0);
    validate();
}

void StoreForm::adopt(const StoreSpec& spec)
{
    m_fields->fill(spec);
    m_text->setText(qt(spec.text)); // a password that was pasted moves to its hidden field
    m_text->setCursorPosition(0);
    preview();
}

Result<StoreSpec> StoreForm::withTypedPassword(Result<StoreSpec> parsed) const
{
    if (parsed && parsed->kind != m_kind)
        return fail(Error::Kind::Usage, "This is not a {} store string", nameOf(m_kind));
    if (parsed && parsed->password.empty())
        parsed->password = m_fields->password();
    return parsed;
}

Result<StoreSpec> StoreForm::spec() const
{
    return withTypedPassword(StoreSpec::parse(m_text->text().toStdString()));
}

bool StoreForm::validate()
{
    m_previewing.cancel();
    const auto parsed = spec();
    restyle(m_text, "invalid", !parsed);
    setText(m_status, parsed ? QString() : qt(parsed.error().message), Tone::Bad);
    m_status->setVisible(!parsed);
    return parsed.has_value();
}

void StoreForm::preview()
{
    m_typingPause.stop();
    const auto kafka = m_kafka();
    if (!validate() || !kafka)
        return;
    setText(m_status, tr("Looking…"), Tone::Muted);
    m_status->show();
    const auto look = [store = *spec(), profile = *kafka, timeout = m_timeout](const std::stop_token& stop) {
        const auto connection = Connection::open(profile, {timeout, stop});
        if (!connection)
            return Finding{{}, Finding::Outcome::Failed, connection.error().message};
        auto view = connection->view();
        return diagnoseStore(connection->reach(store), view);
    };
    m_previewing.start(look, [this](const Finding& finding) {
        m_keepsLayout |= finding.outcome == Finding::Outcome::Passed;
        setText(
            m_status, sentence(finding.text),
            std::array{Tone::Good, Tone::Warning, Tone::Bad}.at(static_cast<std::size_t>(finding.outcome)));
    });
}

void StoreForm::discover()
{
    m_discovery->start(withTypedPassword(StoreSpec::parseAddress(m_fields->address())), m_kafka(), m_timeout);
}

} // namespace tidemark::ui
