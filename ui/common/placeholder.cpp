#include "ui/common/placeholder.h"

#include "ui/common/widgets.h"

namespace tidemark::ui {

Placeholder::Placeholder(QWidget* content)
    : m_title(heading({}, 1.2)), m_detail(paragraph({}, Tone::Muted)),
      m_button(button(QString(), "placeholderAction"))
{
    m_title->setObjectName("placeholderTitle");
    m_detail->setObjectName("placeholderDetail");
    m_title->setAlignment(Qt::AlignCenter);
    m_detail->setAlignment(Qt::AlignCenter);
    connect(m_button, &QPushButton::clicked, this, [this] {
        const auto action = m_action;
        action();
    });
    addWidget(content);
    addWidget(frame("empty", column({stretch, m_title, row({stretch, {m_detail, 4}, stretch}),
                                     row({stretch, m_button, stretch}), stretch},
                                    1)));
}

void Placeholder::focusAction()
{
    m_button->setFocus();
}

void Placeholder::showContent()
{
    m_title->clear();
    setCurrentIndex(0);
}

void Placeholder::showMessage(const QString& title, const QString& detail, const QString& actionText,
                              std::function<void()> action)
{
    m_title->setText(title);
    m_detail->setText(detail);
    m_button->setText(actionText);
    m_button->setVisible(bool(action));
    m_action = std::move(action);
    setCurrentIndex(1);
}

} // namespace tidemark::ui
