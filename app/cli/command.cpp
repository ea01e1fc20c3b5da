#include "app/cli/command.h"

#include "core/platform/platform.h"
#include "core/settings/secrets.h"
#include "core/text/words.h"

namespace tidemark::cli {

Profile unlocked(const Profile& profile)
{
    auto known = withStoredSecrets(profile);
    for (const auto& name : missingSecrets(known)) {
        if (const auto typed = platform::askSecret(titleOfSecret(known, name) + ": "))
            supplySecret(known, name, *typed);
    }
    return known;
}

Result<Connection> Command::connect()
{
    const auto wait = TRY(m_connection.wait());
    auto connection = TRY(Connection::open(unlocked(TRY(m_connection.resolve())), wait));
    m_cluster = connection.cluster;
    return connection;
}

void note(std::string_view message)
{
    for (const auto line : split(message, '\n'))
        std::fputs((printable(line) + '\n').c_str(), stderr);
}

RowFormat rowFormat(std::string_view name)
{
    return name == "json" ? RowFormat::Json : name == "csv" ? RowFormat::Csv : RowFormat::Table;
}

} // namespace tidemark::cli
