#pragma once

#include <QString>

namespace tidemark::ui {

/// A desktop notification, if anything is there to show it. This is the window's one Linux-only part.
void notifyDesktop(const QString& title, const QString& text);

} // namespace tidemark::ui
