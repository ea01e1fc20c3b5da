#include "core/stores/zookeeper/node_creation.h"

#include "core/text/words.h"

namespace tidemark {

std::string_view parentOf(std::string_view path)
{
    return path.substr(0, std::max<std::size_t>(path.rfind('/'), 1));
}

Result<std::vector<ZooStep>> creationSteps(ZooKeeperSession& session, std::span<const CellSwap> swaps,
                                           const Wait& wait)
{
    ByName<std::string> wanted;
    std::set<std::string_view> ancestorPaths, parentPaths;
    for (const auto& [cell, bytes] : swaps) {
        if (cell.bytes || !bytes)
            continue;
        wanted[cell.key] = *bytes;
        parentPaths.insert(parentOf(cell.key));
        for (auto path = parentOf(cell.key); ancestorPaths.insert(path).second;)
            path = parentOf(path);
    }
    std::vector<ZooNode> ancestors, parents, models;
    ancestors.reserve(ancestorPaths.size());
    for (const auto path : ancestorPaths)
        ancestors.push_back({std::string(path)});
    parents.reserve(parentPaths.size());
    for (const auto path : parentPaths)
        parents.push_back({std::string(path)});
    TRY(session.getAcls(ancestors, wait));
    TRY(session.listChildren(parents, wait));
    for (const auto& parent : parents) {
        if (!parent.children.empty())
            models.push_back(
                {(parent.path == "/" ? "" : parent.path) + "/" + std::ranges::min(parent.children)});
    }
    TRY(session.getAcls(models, wait));

    // For each node that exists or will, where its new children take their ACL from.
    std::map<std::string_view, const ZooNode*> aclSources;
    std::vector<ZooStep> steps;
    const auto create = [&](const std::string& path, const std::string& bytes) -> Result<> {
        const auto* source = aclSources.at(parentOf(path));
        // Without the admin permission, ZooKeeper hides each digest behind ":x".
        const auto hidden = [](const ZooAclEntry& entry) {
            return entry.scheme == "digest" && entry.id.ends_with(":x");
        };
        if (!source->found() || std::ranges::any_of(source->acl, hidden))
            return fail(Error::Kind::Denied, "cannot read the ACL of {} to copy it to {}",
                        printable(source->path), printable(path));
        steps.push_back({.kind = ZooStep::Kind::Create, .path = path, .bytes = bytes, .acl = source->acl});
        return {};
    };
    for (const auto& ancestor : ancestors) {
        aclSources[ancestor.path] = ancestor.missing() ? aclSources.at(parentOf(ancestor.path)) : &ancestor;
        if (ancestor.missing())
            TRY(create(ancestor.path, ""));
    }
    for (const auto& model : models) {
        if (!model.missing())
            aclSources[parentOf(model.path)] = &model;
    }
    for (const auto& [path, bytes] : wanted)
        TRY(create(path, bytes));
    return steps;
}

} // namespace tidemark
