#pragma once

#include "core/model/topic_choice.h"
#include "core/model/wait.h"
#include "core/settings/profile.h"

#include <variant>

namespace tidemark {

/// Which of a group's offsets an edit is about.
struct Scope {
    std::optional<std::string> group; ///< Nothing means every group in the store.
    std::vector<TopicChoice> topics;  ///< Empty means whatever the group has stored.
};

struct Strategy {
    enum class Kind { Earliest, Latest, Offset, Shift, SkipThrough, Time, Duration, Current, File };
    Kind kind = Kind::Current;
    std::string argument;    ///< As it was typed.
    std::int64_t number = 0; ///< An offset, a shift, or milliseconds.

    static Result<Strategy> parse(Kind kind, std::string_view argument);
    /// "--to-offset"
    static std::string_view flagOf(Kind kind);
    static bool takesArgument(Kind kind);
};

struct ResetRequest {
    Strategy strategy;
    bool onlyMissing = false; ///< Leaves alone the partitions that have an offset.
};

struct CopyRequest {
    std::optional<StoreSpec> toStore;
    std::optional<std::string> toGroup;
    std::optional<Profile> toProfile;
};

struct DeleteRequest {};

struct UndoRequest {
    std::optional<std::int64_t> id; ///< Nothing means the cluster's latest edit.
    bool rewind = false;            ///< Go back even though the offsets have moved since.
};

struct SavedPlanRequest {
    std::string path;
};

/// What the user asked for, in the window or the CLI. Undo and a saved plan bring their own store and scope.
struct EditRequest {
    std::variant<ResetRequest, CopyRequest, DeleteRequest, UndoRequest, SavedPlanRequest> action;
    StoreSpec store;
    std::vector<Scope> scopes;
    bool replaceUnreadable = false;
    std::string saveSkippedTo; ///< A file for the records that the edit skips, written with the preview.

    bool skipsThrough() const
    {
        const auto* reset = std::get_if<ResetRequest>(&action);
        return reset && reset->strategy.kind == Strategy::Kind::SkipThrough;
    }
};

/// The dry run that previews the same edit. It holds no secrets.
std::string commandFor(const EditRequest& request, const Profile& profile);

} // namespace tidemark
