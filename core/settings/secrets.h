#pragma once

#include "core/settings/profile.h"

namespace tidemark {

// A secret is named by its Kafka property, by "schema_registry.password", or by its store's address. The
// profiles file keeps only the names. Calls that use the keychain block; see keychain.h.

/// Those that the profile has or needs, and that no variable of its own supplies.
std::set<std::string> secretNamesOf(const Profile& profile);
std::vector<std::string> missingSecrets(const Profile& profile);
void supplySecret(Profile& profile, const std::string& name, const std::string& value);
/// "Kafka's password for me"
std::string titleOfSecret(const Profile& profile, const std::string& name);
/// Says how to give the first that is missing.
Result<> requireSecrets(const Profile& profile);

/// What it lacks, from the keychain.
Profile withKeychainSecrets(Profile profile);
/// What it lacks, from the environment and then the keychain.
Profile withStoredSecrets(Profile profile);
/// Puts its secrets in the keychain, under its name. The error says what will happen instead.
Result<> keepSecrets(const Profile& profile);
void forgetSecrets(const Profile& profile);

} // namespace tidemark
