#include "ui/offsets/state_look.h"

#include "core/text/words.h"

#include <QObject>

namespace tidemark::ui {

static QString wordFor(State state)
{
    switch (state) {
    case State::Ok: return QObject::tr("In range");
    case State::NoCommit: return QObject::tr("No commit");
    case State::NoTopic: return QObject::tr("No topic");
    case State::NoLeader: return QObject::tr("No leader");
    case State::Unreadable: return QObject::tr("Unreadable");
    case State::BeyondEnd: return QObject::tr("Beyond end");
    case State::BeforeStart: return QObject::tr("Before start");
    }
    return {};
}

QString wordFor(Status status)
{
    switch (status) {
    case Status::Ok: return QObject::tr("OK");
    case Status::CatchingUp: return QObject::tr("Catching up");
    case Status::TooEarly: return QObject::tr("Too early to say");
    case Status::Unknown: return QObject::tr("Unknown");
    case Status::Rewound: return QObject::tr("Rewound");
    case Status::FallingBehind: return QObject::tr("Falling behind");
    case Status::Stopped: return QObject::tr("Stopped");
    case Status::Stalled: return QObject::tr("Stalled");
    case Status::LosingData: return QObject::tr("Losing data");
    }
    return {};
}

Tone toneOf(const Verdict& verdict)
{
    switch (verdict.status) {
    case Status::Ok:
    case Status::TooEarly: return Tone::Muted;
    case Status::CatchingUp: return Tone::Accent;
    case Status::Unknown: return verdict.total.worst <= State::NoTopic ? Tone::Warning : Tone::Bad;
    case Status::Rewound:
    case Status::FallingBehind: return Tone::Warning;
    default: return Tone::Bad;
    }
}

int urgencyOf(const Verdict& verdict)
{
    return verdict.status >= Status::Unknown
               ? static_cast<int>(verdict.status) * 16 + static_cast<int>(verdict.total.worst)
               : 0;
}

TableCell statusCell(const Verdict& verdict, bool stale)
{
    if (stale)
        return {.text = QObject::tr("Stale"),
                .tone = Tone::Warning,
                .pill = true,
                .tip = QObject::tr("These values are from before the store stopped answering.")};
    if (!verdict.worst.row)
        return {.text = QObject::tr("No offsets"), .tone = Tone::Muted};
    return {.text =
                verdict.status == Status::Unknown ? wordFor(verdict.total.worst) : wordFor(verdict.status),
            .tone = toneOf(verdict),
            .pill = urgencyOf(verdict) > 0 || verdict.status == Status::CatchingUp,
            .tip = qt(verdict.why())};
}

TableCell ageCell(const Verdict& verdict)
{
    if (!verdict.age)
        return TableCell::number({});
    if (*verdict.age == 0s && verdict.total.lag() == 0)
        return {};
    return {.text = (verdict.everyAgeKnown ? "" : "≥ ") + qt(spoken(*verdict.age))};
}

TableCell lagCell(const LagTotal& total)
{
    auto cell = TableCell::number(total.lag());
    if (total.lag() && !total.complete()) {
        cell.text.prepend("≥ ");
        cell.tip = qt(explain(total));
    }
    return cell;
}

} // namespace tidemark::ui
