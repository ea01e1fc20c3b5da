#pragma once

class QWidget;

namespace tidemark::ui {

class Alerting;

/// A button that opens a form for the rules.
QWidget* alertsButton(Alerting& alerting);

} // namespace tidemark::ui
