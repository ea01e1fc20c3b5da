#include "ui/offsets/state_look.h"

#include "core/text/words.h"

#include <QObject>

namespace tidemark::ui {

QString wordFor(State state)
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

Tone toneOf(State state)
{
    return state == State::Ok ? Tone::Good : state <= State::NoTopic ? Tone::Warning : Tone::Bad;
}

TableCell statusCell(const LagTotal& total, bool stale)
{
    if (stale)
        return {.text = QObject::tr("Stale"),
                .tone = Tone::Warning,
                .pill = true,
                .tip = QObject::tr("These values are from before the store stopped answering.")};
    if (total.rows == 0)
        return {.text = QObject::tr("No offsets"), .tone = Tone::Muted};
    if (total.problems == 0)
        return {.text = wordFor(State::Ok), .tone = Tone::Muted};
    return {.text = wordFor(total.worst),
            .tone = toneOf(total.worst),
            .pill = true,
            .tip = total.rows > 1
                       ? QObject::tr("A problem in %1 of %2 partitions").arg(total.problems).arg(total.rows)
                       : QString()};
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
