#pragma once

#include "ui/common/theme.h"

#include <QMetaType>

#include <optional>
#include <vector>

namespace tidemark::ui {

/// How one cell of a table looks. Made on demand, for the rows on screen.
struct TableCell {
    QString text;
    Tone tone = Tone::Plain;
    bool strong = false;
    bool pill = false;
    bool faded = false;
    std::optional<double> bar;    ///< From 0 to 1, drawn under the text.
    std::vector<float> sparkline; ///< NaN is a gap.
    std::optional<QString> copyText;
    QString tip;
    Qt::TextElideMode elision = Qt::ElideRight;

    /// Grouped on screen, plain when copied, and a dash when unknown.
    static TableCell number(std::optional<std::int64_t> value);
};

struct TableColumn {
    QString title;
    double width = 12; ///< In units of space(). The column with 0 takes what is left.
    bool numeric = false;
};

/// The roles through which a model hands its cells to CellDelegate.
enum CellRole { CellDataRole = Qt::UserRole, DepthRole, OpenRole };

QVariant cellData(const TableCell& cell, const TableColumn& column, int role);
QVariant columnData(const TableColumn& column, int role);

} // namespace tidemark::ui

Q_DECLARE_METATYPE(tidemark::ui::TableCell)
