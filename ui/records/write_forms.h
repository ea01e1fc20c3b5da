#pragma once

#include "core/records/query.h"
#include "core/settings/connection.h"
#include "ui/records/shown_record.h"

class QWidget;

namespace tidemark::ui {

/// Each opens a WriteDialog over `parent`.
void askToReplay(const Query& query, const Connection& connection, QWidget* parent);
void askToProduceEdited(const SharedRecord& record, const Connection& connection, QWidget* parent);
void askToLoadExport(const QString& path, const QString& topic, const Connection& connection,
                     QWidget* parent);

} // namespace tidemark::ui
