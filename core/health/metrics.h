#pragma once

#include "core/lag/snapshot.h"

namespace tidemark {

/// Prometheus's text format, under kafka-lag-exporter's names. What is unknown or stale has no sample.
std::string prometheusMetrics(std::span<const SharedSnapshot> snapshots, const std::string& clusterName);

} // namespace tidemark
