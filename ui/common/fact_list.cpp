#include "ui/common/fact_list.h"

#include "ui/common/widgets.h"

namespace tidemark::ui {

FactList::FactList() : m_form(form())
{
    m_form->setVerticalSpacing(space(0.5));
    m_form->setLabelAlignment(Qt::AlignLeft | Qt::AlignTop);
    setLayout(m_form);
}

void FactList::setFacts(Facts facts)
{
    std::erase_if(facts, [](const auto& fact) { return fact.second.isEmpty(); });
    while (m_form->rowCount() > std::ssize(facts))
        m_form->removeRow(m_form->rowCount() - 1);
    while (m_form->rowCount() < std::ssize(facts))
        m_form->addRow(label({}, Tone::Muted), paragraph());
    const auto labelAt = [&](int row, QFormLayout::ItemRole role) {
        return static_cast<QLabel*>(m_form->itemAt(row, role)->widget());
    };
    for (int row = 0; row < std::ssize(facts); ++row) {
        labelAt(row, QFormLayout::LabelRole)->setText(facts[row].first);
        labelAt(row, QFormLayout::FieldRole)->setText(facts[row].second.left(2000));
    }
}

} // namespace tidemark::ui
