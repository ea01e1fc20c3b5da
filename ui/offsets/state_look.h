#pragma once

#include "core/health/verdict.h"
#include "ui/outline/cell.h"

namespace tidemark::ui {

QString wordFor(Status status);
Tone toneOf(const Verdict& verdict);
/// Higher for what needs looking at sooner. 0 for what does not.
int urgencyOf(const Verdict& verdict);
TableCell statusCell(const Verdict& verdict, bool stale);
/// The greatest among some rows starts with ≥ until all are known.
TableCell ageCell(const Verdict& verdict);
/// A total that leaves rows out starts with ≥.
TableCell lagCell(const LagTotal& total);

} // namespace tidemark::ui
