#include "ui/offsets/offset_detail.h"

#include "ui/common/fact_list.h"
#include "ui/common/widgets.h"
#include "ui/offsets/history_chart.h"
#include "ui/offsets/offsets_outline.h"
#include "ui/offsets/position_bar.h"
#include "ui/offsets/state_look.h"

#include <ranges>

namespace tidemark::ui {

OffsetDetail::OffsetDetail(const QList<QAction*>& commands)
    : m_title(heading({})), m_sentence(paragraph()), m_bar(new PositionBar), m_facts(new FactList),
      m_chart(new HistoryChart), m_commands(new QWidget)
{
    m_title->setObjectName("detailTitle");
    m_sentence->setObjectName("detailSentence");
    auto* buttons = row({});
    for (auto* command : commands)
        buttons->addWidget(button(command));
    buttons->addStretch();
    m_commands->setLayout(buttons);
    setLayout(
        row({{scrollable(column({m_title, m_sentence, m_bar, m_commands, m_facts, stretch}, 1.6, 0.8)), 1},
             {m_chart, 1}},
            0, 0));
    showNothing();
}

void OffsetDetail::showNothing()
{
    m_title->hide();
    setText(m_sentence, tr("Select a group, a topic or a partition to see where it stands."), Tone::Muted);
    m_bar->hide();
    m_commands->hide();
    m_chart->hide();
    m_facts->setFacts({});
}

static QString describeMember(const Member& member)
{
    return QObject::tr("%1 on %2, %3")
        .arg(qt(printable(member.clientId)), qt(member.host),
             qt(counted(std::ssize(member.assigned), "partition")));
}

static Facts factsOf(const RowPath& path, const Verdict& verdict)
{
    const auto& store = path.snapshot->store;
    Facts facts;
    if (verdict.total.lag() > 0) {
        const auto about = [](std::optional<Millis> time, const QString& otherwise) {
            return time ? QObject::tr("in about %1").arg(qt(spoken(std::max<Millis>(*time, 1s)))) : otherwise;
        };
        facts = {
            {QObject::tr("Oldest unread"),
             verdict.age ? QObject::tr("%1 old").arg(ageCell(verdict).text) : QObject::tr("not known")},
            {QObject::tr("Caught up"), about(verdict.untilCaughtUp, verdict.status == Status::Ok ? ""
                                                                    : verdict.status == Status::TooEarly
                                                                        ? QObject::tr("not known yet")
                                                                        : QObject::tr("not at this pace"))},
            {QObject::tr("Retention deletes"), verdict.untilLoss <= 0s && verdict.untilLoss
                                                   ? QObject::tr("at any moment")
                                                   : about(verdict.untilLoss, {})}};
    }
    facts.emplace_back(QObject::tr("Store"), qt(store.place()));
    if (path.row && path.row->partition && store.kind != StoreKind::Kafka) {
        const auto place =
            openStore(store)->locate({path.group->name, path.topic->name, *path.row->partition});
        facts.emplace_back(QObject::tr("Kept in"), qt(place.value_or("")));
        facts.emplace_back(QObject::tr("Value"), qt(printable(path.row->stored.bytes.substr(0, 500))));
    } else if (store.kind != StoreKind::Kafka) {
        const Names names{path.group->name, path.topic ? path.topic->name : std::string_view()};
        facts.emplace_back(QObject::tr("Layout"), qt(printable(store.pattern(names))));
    }
    if (const auto& membership = path.group->membership) {
        facts.emplace_back(
            QObject::tr("Group"),
            qt(membership->state +
               (membership->protocol.empty() ? "" : ", " + membership->protocol + " protocol")));
        facts.emplace_back(QObject::tr("Members"),
                           membership->error.empty() ? QString()
                                                     : QObject::tr("Unknown: %1").arg(qt(membership->error)));
        if (const auto* owner = path.owner()) {
            facts.emplace_back(QObject::tr("Owner"), describeMember(*owner));
            facts.emplace_back(QObject::tr("Member ID"), qt(printable(owner->id)));
        }
        if (path.row) {
            facts.emplace_back(QObject::tr("Metadata"), qt(printable(path.row->stored.bytes)));
        } else {
            constexpr std::ptrdiff_t mostMembers = 50;
            QStringList members;
            for (const auto& member : membership->members | std::views::take(mostMembers))
                members << describeMember(member);
            if (const auto rest = std::ssize(membership->members) - mostMembers; rest > 0)
                members << QObject::tr("and %1 more").arg(rest);
            facts.emplace_back(
                QObject::tr("Coordinator"),
                membership->coordinator ? QObject::tr("Broker %1").arg(*membership->coordinator) : QString());
            facts.emplace_back(QObject::tr("Members"), members.join('\n'));
        }
    }
    return facts;
}

void OffsetDetail::showRow(const RowPath& path, const std::string& clusterId)
{
    const auto verdict = verdictOf(path);
    const auto& total = verdict.total;
    QStringList names{groupTitle(*path.group)};
    if (path.topic && !path.topic->name.empty())
        names << qt(path.topic->name);
    if (path.row && path.row->partition)
        names << tr("partition %1").arg(*path.row->partition);
    m_title->setText(names.join("  ›  "));
    m_title->show();

    auto sentence = qt(verdict.why());
    if (!path.row && !total.complete())
        sentence += " " + qt(explain(total)) + ".";
    if (total.rows > 1 && total.lost > 0)
        sentence +=
            tr(" In all, retention removed %1 before they were read.").arg(qt(counted(total.lost, "offset")));
    if (path.group->stale)
        setText(m_sentence, tr("Stale. When it was last read: %1").arg(sentence), Tone::Warning);
    else
        setText(m_sentence, sentence, urgencyOf(verdict) > 0 ? toneOf(verdict) : Tone::Plain);

    m_bar->setVisible(path.row && path.row->end);
    if (path.row && path.row->end)
        m_bar->setPosition(*path.row->start, *path.row->end, path.row->stored.offset);
    m_commands->show();
    m_facts->setFacts(factsOf(path, verdict));
    m_chart->show();
    m_chart->showRow(path, clusterId);
}

} // namespace tidemark::ui
