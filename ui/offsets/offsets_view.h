#pragma once

#include "ui/offsets/offsets_outline.h"
#include "ui/outline/outline_view.h"

namespace tidemark::ui {

/// The tree of offsets. A copied row brings its store, group and topic along.
class OffsetsView : public OutlineView {
    Q_OBJECT
public:
    OffsetsView();

    void setOffsets(std::shared_ptr<const OffsetsOutline> offsets);
    /// Null until the first has been set.
    const std::shared_ptr<const OffsetsOutline>& offsets() const { return m_offsets; }

    std::vector<OffsetKey> keysOnScreen(const StoreSpec& store) const;

protected:
    void copyRows(const std::vector<int>& rows) override;

private:
    std::shared_ptr<const OffsetsOutline> m_offsets;
};

} // namespace tidemark::ui
