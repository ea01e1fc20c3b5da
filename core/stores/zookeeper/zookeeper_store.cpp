#include "core/stores/zookeeper/zookeeper_store.h"

#include "core/stores/zookeeper/node_creation.h"
#include "core/text/words.h"

#include <future>

namespace tidemark {

/// A request over 1 MB makes the server drop the connection. The margin is for new parents and ACLs.
constexpr std::size_t bytesPerTransaction = 900 * 1024;

static std::vector<std::span<const CellSwap>> transactionsOf(std::span<const CellSwap> swaps)
{
    std::vector<std::span<const CellSwap>> transactions;
    std::size_t first = 0, bytes = 0;
    std::string_view lastParent;
    for (std::size_t index = 0; index < swaps.size(); ++index) {
        const auto& [cell, replacement] = swaps[index];
        const auto parent = parentOf(cell.key);
        const std::size_t nodes = !cell.bytes && parent != std::exchange(lastParent, parent) ? 3 : 1;
        const auto size =
            nodes * (cell.key.size() + (cell.bytes ? 24 : 100)) + replacement.value_or("").size();
        if (bytes + size > bytesPerTransaction && index > first) {
            transactions.push_back(swaps.subspan(first, index - first));
            first = index;
            bytes = 0;
        }
        bytes += size;
    }
    transactions.push_back(swaps.subspan(first));
    return transactions;
}

Result<> ZooKeeperStore::connect(const Wait& wait)
{
    if (!m_session || !m_session->fresh()) {
        m_session.reset();
        m_session = TRY(ZooKeeperSession::open(spec(), wait));
    }
    return m_session->sync(wait);
}

Result<std::vector<Cell>> ZooKeeperStore::childrenOf(std::span<const Cell> cells,
                                                     const std::function<bool(std::string_view)>& wanted,
                                                     ClosedPlaces& closed, const Wait& wait)
{
    std::vector<ZooNode> parents;
    parents.reserve(cells.size());
    for (const auto& cell : cells)
        parents.push_back({cell.key.empty() ? "/" : cell.key});
    TRY(m_session->listChildren(parents, wait));
    std::vector<Cell> children;
    for (const auto& parent : parents) {
        if (!parent.found() && !parent.missing())
            closed.push_back(fmt::format("{} ({})", printable(parent.path), parent.problem()));
        for (const auto& child : parent.children) {
            if (auto path = (parent.path == "/" ? "" : parent.path) + "/" + child; wanted(path))
                children.push_back({std::move(path)});
        }
    }
    return children;
}

Result<ClosedPlaces> ZooKeeperStore::walk(const std::string& root,
                                          const std::function<bool(std::string_view)>& wanted,
                                          const std::function<bool(std::span<Cell>)>& sink, const Wait& wait)
{
    constexpr std::size_t nodesAtOnce = 20'000;
    ClosedPlaces closed;
    for (std::vector<Cell> open{{root.empty() ? "/" : root}}; !open.empty();) {
        const auto first = open.end() - std::min(open.size(), nodesAtOnce);
        std::vector<Cell> cells(std::make_move_iterator(first), std::make_move_iterator(open.end()));
        open.erase(first, open.end());
        TRY(load(cells, wait));
        if (!sink(cells))
            break;
        std::erase_if(cells, [](const Cell& cell) { return !cell.hasChildren && cell.error.empty(); });
        std::ranges::move(TRY(childrenOf(cells, wanted, closed, wait)), std::back_inserter(open));
    }
    return closed;
}

Result<ClosedPlaces> ZooKeeperStore::scan(std::span<const Names> wanted, const CellSink& sink,
                                          const Wait& wait)
{
    TRY(connect(wait));
    std::vector<Cell> level{{""}};
    ClosedPlaces closed;
    for (const auto& segment : spec().layout.key.segments()) {
        std::vector<Cell> next;
        if (segment.isComplete(wanted.front())) {
            std::set<std::string> names;
            for (const auto& known : wanted)
                names.insert(segment.render(known));
            std::erase_if(names, [](const std::string& name) { return name.contains('/'); });
            for (const auto& parent : level) {
                for (const auto& name : names)
                    next.push_back({parent.key + "/" + name});
            }
        } else {
            const auto fits = [&](std::string_view path) {
                const auto name = path.substr(path.rfind('/') + 1);
                return std::ranges::any_of(wanted,
                                           [&](const Names& known) { return segment.matches(name, known); });
            };
            next = TRY(childrenOf(level, fits, closed, wait));
        }
        level = std::move(next);
    }
    TRY(getMany(level, wait));
    sink(std::move(level));
    return closed;
}

Result<> ZooKeeperStore::load(std::span<Cell> cells, const Wait& wait)
{
    TRY(connect(wait));
    return getMany(cells, wait);
}

/// The server takes one request from each connection in a turn, and a turn is its main cost: eight
/// sessions read 100,000 nodes in less than half the time, and with less of the server's CPU.
Result<> ZooKeeperStore::getMany(std::span<Cell> cells, const Wait& wait)
{
    constexpr std::size_t mostSessions = 8, cellsPerSession = 2500;
    const auto sessions = std::clamp<std::size_t>(cells.size() / cellsPerSession, 1, mostSessions);
    const auto share = [&](std::size_t index) {
        const auto first = cells.size() * index / sessions;
        return cells.subspan(first, cells.size() * (index + 1) / sessions - first);
    };
    std::vector<std::future<Result<>>> helpers;
    for (std::size_t index = 1; index < sessions; ++index) {
        helpers.push_back(std::async(std::launch::async, [&, index]() -> Result<> {
            const auto session = TRY(ZooKeeperSession::open(spec(), wait));
            TRY(session->sync(wait));
            return session->get(share(index), wait);
        }));
    }
    TRY(m_session->get(share(0), wait));
    for (std::size_t index = 1; index < sessions; ++index) {
        if (!helpers[index - 1].get()) // the server may limit a host's connections
            TRY(m_session->get(share(index), wait));
    }
    return {};
}

std::string ZooKeeperStore::whyNotAtomic(std::span<const Change> changes, const Wait&) const
{
    const auto count = transactionsOf(roughSwaps(changes)).size();
    return count == 1 ? ""
                      : fmt::format("This is over ZooKeeper's 1 MB for one transaction, so it takes {} and "
                                    "can succeed in part.",
                                    count);
}

std::vector<WriteResult> ZooKeeperStore::swap(std::span<const CellSwap> swaps, const Wait& wait)
{
    std::vector<WriteResult> results;
    const auto settle = [&](std::size_t count, Outcome outcome, const std::string& why,
                            bool lasting = false) {
        results.insert(results.end(), count,
                       {outcome, why.empty() ? "" : spec().place() + ": " + why, lasting});
    };
    for (const auto transaction : transactionsOf(swaps)) {
        const auto connected = connect(wait);
        auto steps =
            connected ? creationSteps(*m_session, transaction, wait) : std::unexpected(connected.error());
        if (!steps) {
            settle(transaction.size(), Outcome::Refused, steps.error().message,
                   steps.error().kind != Error::Kind::Unreachable);
            break;
        }
        for (const auto& [cell, bytes] : transaction) {
            if (cell.bytes)
                steps->push_back({bytes ? ZooStep::Kind::Set : ZooStep::Kind::Delete, cell.key,
                                  bytes.value_or(""), cell.version});
        }
        const auto verdict = steps->empty() ? ZooVerdict() : m_session->transact(*steps, wait);
        if (!verdict) {
            settle(transaction.size(), Outcome::Unknown, verdict.error().message);
            break;
        }
        if (!verdict->failedStep) {
            settle(transaction.size(), Outcome::Applied, "");
            continue;
        }
        const auto& path = (*steps)[*verdict->failedStep].path;
        const auto failed =
            std::ranges::find(transaction, path, [](const CellSwap& swap) { return swap.expected.key; });
        if (verdict->conflict && failed != transaction.end())
            std::ranges::move(conflictAt(failed - transaction.begin(), transaction.size()),
                              std::back_inserter(results));
        else
            settle(transaction.size(), Outcome::Refused,
                   fmt::format("{}: {}", printable(path), verdict->reason), !verdict->conflict);
        break;
    }
    results.resize(swaps.size(),
                   {Outcome::Refused, "not written, because an earlier part of the edit failed"});
    return results;
}

} // namespace tidemark
