#pragma once

// The steps that every kind of plan shares, and each kind's planner. None of them writes.

#include "core/edit/plan.h"
#include "core/edit/request.h"
#include "core/settings/connection.h"
#include "core/stores/offset_store.h"

namespace tidemark {

/// The scopes, with the group that the store's layout implies. Refuses a missing group.
Result<std::vector<Scope>> scopesIn(const StoreSpec& store, std::vector<Scope> scopes,
                                    std::vector<std::string>& warnings);

/// The keys under these scopes that hold something. Fails if any might be hidden or ambiguous.
Result<std::set<OffsetKey>> storedKeys(OffsetStore& store, std::span<const Scope> scopes, ClusterView& view);

/// A row for each key, with what is stored now and the watermarks where they are known.
Result<std::vector<PlanRow>> rowsFor(OffsetStore& store, const std::set<OffsetKey>& keys, ClusterView& view);
/// Fails, naming the partitions, if any row's watermarks are unknown.
Result<> requireWatermarks(std::span<const PlanRow> rows);
/// Removes the keys whose partition the cluster no longer has, with a warning.
void dropVanished(std::set<OffsetKey>& keys, const ClusterFacts& facts, std::vector<std::string>& warnings);

Result<Plan> planReset(const EditRequest& request, const ResetRequest& reset, OffsetStore& store,
                       ClusterView& view);
Result<Plan> planDelete(const EditRequest& request, OffsetStore& store, ClusterView& view);
Result<Plan> planCopy(const EditRequest& request, const CopyRequest& copy, const Connection& source,
                      OffsetStore& target, ClusterView& targetView);
Result<Plan> planUndo(const UndoRequest& undo, const Connection& connection, ClusterView& view);

} // namespace tidemark
