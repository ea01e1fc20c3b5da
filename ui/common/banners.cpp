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
    return m_texts;
}

void Banners::rebuild()
{
    std::vector<Notice> wanted;
    QStringList texts;
    for (const auto& notice : m_sources | std::views::values | std::views::join) {
        if (!m_dismissed.contains(notice.text)) {
            wanted.push_back(notice);
            texts << notice.text;
        }
    }
    m_texts = texts;
    // The worst come first, and the rest wait their turn so that the page stays usable.
    std::ranges::stable_sort(wanted, std::greater(), &Notice::tone);
    const auto former = std::exchange(m_shown, std::move(wanted));
    const std::size_t most = m_dismissible ? std::min<std::size_t>(4, m_shown.size()) : m_shown.size();
    // A text that reports progress must not take the focus from its button.
    const auto look = [](const Notice& notice) { return std::tie(notice.tone, notice.actionText); };
    if (std::ranges::equal(former, m_shown, {}, look, look)) {
        for (std::size_t index = 0; index < most; ++index)
            layout()
                ->itemAt(static_cast<int>(index))
                ->widget()
                ->findChild<QLabel*>()
                ->setText(m_shown[index].text);
        return;
    }
    while (const std::unique_ptr<QLayoutItem> item{layout()->takeAt(0)}) {
        item->widget()->hide();
        item->widget()->deleteLater();
    }
    for (std::size_t index = 0; index < most; ++index)
        layout()->addWidget(bannerAt(index));
    if (m_shown.size() > most)
        layout()->addWidget(
            label(tr("%1 more; dismiss these to see them.").arg(m_shown.size() - most), Tone::Muted));
    setVisible(!m_shown.empty());
}

QWidget* Banners::bannerAt(std::size_t index)
{
    const auto& notice = m_shown[index];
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
        connect(act, &QPushButton::clicked, this,
                [this, index] { std::function(m_shown.at(index).action)(); });
        layout->addWidget(act);
    }
    if (m_dismissible) {
        auto* dismiss = addCommand(banner, "dismiss", tr("Dismiss"), {}, [this, index] {
            m_dismissed.insert(m_shown.at(index).text);
            rebuild();
        });
        dismiss->setIcon(icon("close"));
        layout->addWidget(iconButton(dismiss));
    }
    return banner;
}

} // namespace tidemark::ui
