#pragma once

#include "core/kafka/admin_batch.h"
#include "core/model/offsets.h"

namespace tidemark::kafka {

struct GroupListing {
    ByName<Membership> groups; ///< State, protocol and coordinator; no members yet.
    std::vector<Error> problems;
    bool limited = false; ///< The user's ACLs may hide groups.
    bool loading = false; ///< A coordinator is still loading, so asking again soon will help.
};

/// Asks every broker for its own groups. That also gives each group's coordinator, which librdkafka
/// would look up one group at a time, and keep after it had moved.
GroupListing listGroups(ClusterView& view);

/// Fills in the members and their partitions once the batch finishes.
void describeGroup(AdminBatch& batch, const std::string& name, Membership& membership);

} // namespace tidemark::kafka
