#pragma once

#include <QStackedWidget>

#include <functional>

class QLabel;
class QPushButton;

namespace tidemark::ui {

/// Shows its content, or else says why there is none and offers the next step.
class Placeholder : public QStackedWidget {
    Q_OBJECT
public:
    explicit Placeholder(QWidget* content);

    void showContent();
    void showMessage(const QString& title, const QString& detail, const QString& actionText = {},
                     std::function<void()> action = {});
    void focusAction();

private:
    QLabel* m_title;
    QLabel* m_detail;
    QPushButton* m_button;
    std::function<void()> m_action;
};

} // namespace tidemark::ui
