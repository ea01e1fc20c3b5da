#include "core/discovery/survey.h"
#include "core/stores/offset_store.h"
#include "core/stores/sql/sql_connection.h"
#include "core/text/words.h"

#include <QRegularExpression>

namespace tidemark {

/// The options of a table whose columns are called like offsets'; empty for any other.
static std::vector<std::string> optionsFor(const std::string& table, const std::vector<std::string>& columns)
{
    const auto find = [&](std::initializer_list<const char*> patterns) {
        for (const auto* pattern : patterns) {
            for (const auto& column : columns) {
                if (qt(column).contains(
                        QRegularExpression(pattern, QRegularExpression::CaseInsensitiveOption)))
                    return column;
            }
        }
        return std::string();
    };
    std::vector options{"table=" + percentEncoded(table)};
    for (const auto& [role, column] :
         {std::pair("group", find({"group"})),
          {"topic", find({"^topic$", "topic"})},
          {"partition", find({"^partition$", "partition", "^part"})},
          {"offset", find({"(until|next|to|end)_?offset", "^offsets?$", "offset"})}}) {
        if (column.empty() && role != std::string_view("group"))
            return {};
        if (!column.empty() && (column != role || column == "group"))
            options.push_back(fmt::format("{}_column={}", role, percentEncoded(column)));
    }
    // A table of records has these columns too, and may be huge.
    return find({"^(value|payload|body|message)$"}).empty() ? options : std::vector<std::string>();
}

Result<Discovery> discoverTables(const StoreSpec& address, ClusterView& view)
{
    using Tables = std::vector<std::vector<std::string>>;
    const auto tables = TRY(
        SqlConnection::ask<Tables>(address, SqlConnection::Access::Read, view.wait(), [](SqlConnection& sql) {
            Tables options;
            for (const auto& table : sql.tables())
                options.push_back(
                    optionsFor(table, sql.columnsOf(table).value_or(std::vector<std::string>())));
            return options;
        }));
    const auto facts = TRY(view.facts());
    Discovery found{.visited = std::ssize(tables)};
    for (const auto& options : tables) {
        const auto store = address.withLayout(percentEncoded(address.path), options);
        if (!store)
            continue;
        Proposal proposal{*store};
        bool known = false, unreadable = false;
        for (const auto& group : TRY(openStore(*store)->read({}, view)).groups) {
            proposal.groups.insert(group.name);
            for (const auto& topic : group.topics) {
                proposal.topics.insert(topic.name);
                proposal.offsets += std::ssize(topic.partitions);
                known |= facts->topic(topic.name) != nullptr;
                unreadable |= !topic.partitions.front().stored.offset;
            }
        }
        proposal.groups.erase("");
        proposal.confidence = known && !unreadable ? Confidence::Sure : Confidence::Possible;
        found.proposals.push_back(std::move(proposal));
    }
    return found;
}

} // namespace tidemark
