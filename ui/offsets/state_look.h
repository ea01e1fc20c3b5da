#pragma once

#include "core/lag/lag.h"
#include "ui/outline/cell.h"

namespace tidemark::ui {

QString wordFor(State state);
Tone toneOf(State state);
/// The worst state among some rows, with how many have a problem.
TableCell statusCell(const LagTotal& total, bool stale);
/// A total that leaves rows out starts with ≥.
TableCell lagCell(const LagTotal& total);

} // namespace tidemark::ui
