#pragma once

#include <QColor>
#include <QIcon>

namespace tidemark::ui {

enum class Theme { System, Light, Dark };

/// What a colour says. It always stands beside a word that says the same.
enum class Tone { Plain, Muted, Accent, Good, Warning, Bad };

void applyTheme(Theme theme);
/// A colour of the current theme, by its name in the style sheet.
QColor themeColor(std::string_view name);
QColor colorOf(Tone tone);
const char* nameOf(Tone tone);

/// An icon from resources/icons, drawn in whatever the tone's colour is when it is painted.
QIcon icon(const QString& name, Tone tone = Tone::Muted);

} // namespace tidemark::ui
