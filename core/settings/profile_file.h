#pragma once

#include "core/settings/profile.h"

namespace tidemark {

/// `profiles.toml` under the XDG configuration folder; docs/connections.md gives its format.
std::string profilesPath();

/// No file means no profiles. A damaged file is an error, and is never overwritten.
Result<std::vector<Profile>> loadProfiles();
Result<Profile> loadProfile(std::string_view name);

/// Any file of this format.
Result<std::vector<Profile>> readProfiles(const std::string& path);
/// The file's text, which holds no secrets.
std::string profilesText(std::span<const Profile> profiles);
/// Adds all or none. The caller must first have shown their commands().
Result<> importProfiles(std::span<const Profile> imported);

/// Loads, changes and saves under a lock, so that the window and the CLI do not lose each other's edits.
Result<> editProfiles(const std::function<Result<>(std::vector<Profile>&)>& edit);
/// Replaces the profile called `formerName`, or adds one. Refuses to take another profile's name.
Result<> saveProfile(const Profile& profile, std::string_view formerName);
Result<> removeProfile(std::string_view name);
/// Records which cluster a saved profile leads to, if that is news.
Result<> rememberClusterId(const Profile& profile, const std::string& clusterId);

} // namespace tidemark
