#include "ui/common/banners.h"

#include "ui/common/widgets.h"

#include <ranges>

namespace tidemark::ui {

Banners::Banners(double margin, bool dismissible) : m_dismissible(dismissible)
{
    setLayout(column({}, margin, 0.5));
    hide();
}

void Banners::setNotices(const QString& source, std::vector<Notice> notices)
{
    for (const auto& old : m_sources[source]) {
        if (std::ranges::count(notices, old.text, &Notice::text) == 0)
            m_dismissed.remove(old.text);
    }
    m_sources[source] = std::move(notices);
    rebuild();
}

void Banners::announce(const Notice& notice)
{
    setNotices("announced", {});
    setNotices("announced", {notice});
}

QStringList Banners::texts() const
{
    return m_shown;
}

void Banners::rebuild()
{
    std::vector<const Notice*> wanted;
    QStringList texts;
    for (const auto& notice : m_sources | std::views::values | std::views::join) {
        if (!m_dismissed.contains(notice.text)) {
            wanted.push_back(&notice);
            texts << notice.text;
        }
    }
    if (texts == m_shown)
        return;
    m_shown = texts;
    while (const std::unique_ptr<QLayoutItem> item{layout()->takeAt(0)}) {
        item->widget()->hide();
        item->widget()->deleteLater();
    }
    // The worst come first, and the rest wait their turn so that the page stays usable.
    std::ranges::stable_sort(wanted, std::greater(), &Notice::tone);
    const std::size_t most = m_dismissible ? 4 : wanted.size();
    for (const auto* notice : wanted | std::views::take(most))
        layout()->addWidget(bannerFor(*notice));
    if (wanted.size() > most)
        layout()->addWidget(
            label(tr("%1 more; dismiss these to see them.").arg(wanted.size() - most), Tone::Muted));
    setVisible(!wanted.empty());
}

QWidget* Banners::bannerFor(const Notice& notice)
{
    auto* sign = new QToolButton;
    sign->setProperty("role", "flat");
    sign->setIcon(icon(notice.tone >= Tone::Warning ? "warning" : "info", notice.tone));
    sign->setAttribute(Qt::WA_TransparentForMouseEvents);
    sign->setFocusPolicy(Qt::NoFocus);
    auto* layout = row({sign, {paragraph(notice.text), 1}}, 0.5, 0.4);
    auto* banner = frame("banner", layout);
    banner->setProperty("tone", nameOf(notice.tone));
    if (notice.action) {
        auto* act = button(notice.actionText, "bannerAction");
        connect(act, &QPushButton::clicked, this, [action = notice.action] { action(); });
        layout->addWidget(act);
    }
    if (m_dismissible) {
        auto* dismiss = addCommand(banner, "dismiss", tr("Dismiss"), {}, [this, text = notice.text] {
            m_dismissed.insert(text);
            rebuild();
        });
        dismiss->setIcon(icon("close"));
        layout->addWidget(iconButton(dismiss));
    }
    return banner;
}

} // namespace tidemark::ui
