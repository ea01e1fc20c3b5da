#pragma once

#include "ui/records/record_feed.h"

class QWidget;

namespace tidemark::ui {

/// Each opens a WriteDialog over `parent`.
void askToReplay(const std::shared_ptr<const RecordFeed>& feed, const Connection& connection,
                 QWidget* parent);
void askToProduceEdited(const SharedRecord& record, const Connection& connection, QWidget* parent);
void askToLoadExport(const QString& path, const QString& topic, const Connection& connection,
                     QWidget* parent);

} // namespace tidemark::ui
