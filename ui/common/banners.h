#pragma once

#include "ui/common/theme.h"

#include <QSet>
#include <QWidget>

#include <functional>

namespace tidemark::ui {

struct Notice {
    Tone tone = Tone::Bad;
    QString text;
    QString actionText;
    std::function<void()> action;
};

/// Inline messages. Each stays until its cause is gone or the user dismisses it.
class Banners : public QWidget {
    Q_OBJECT
public:
    explicit Banners(double margin = 1, bool dismissible = true);

    /// Replaces the notices from one source. One that was dismissed stays so while it lasts.
    void setNotices(const QString& source, std::vector<Notice> notices);
    /// A notice about something the user just did, which shows even if its like was dismissed.
    void announce(const Notice& notice);
    QStringList texts() const;

private:
    void rebuild();
    QWidget* bannerAt(std::size_t index);

    bool m_dismissible;
    std::map<QString, std::vector<Notice>> m_sources;
    QSet<QString> m_dismissed;
    QStringList m_texts;
    std::vector<Notice> m_shown;
};

} // namespace tidemark::ui
