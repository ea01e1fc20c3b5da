#pragma once

class QWidget;

namespace tidemark::ui {

/// Shows the table in docs/keys.md.
void showKeys(QWidget* parent);

} // namespace tidemark::ui
