#pragma once

#include <QWidget>

class QFormLayout;

namespace tidemark::ui {

using Facts = std::vector<std::pair<QString, QString>>;

/// Names beside values. It updates in place, so text that is being selected stays selected.
class FactList : public QWidget {
    Q_OBJECT
public:
    FactList();

    /// Facts with no value are left out.
    void setFacts(Facts facts);

private:
    QFormLayout* m_form;
};

} // namespace tidemark::ui
