#include "core/stores/zookeeper/zookeeper_session.h"

#include "core/platform/platform.h"
#include "core/text/words.h"

#include <zookeeper/zookeeper.h>

#include "core/access/jump_host.h"
#include <QStringList>
#include <system_error>

namespace tidemark {

constexpr Millis sessionTimeout = 30s;
/// A slow link needs thousands in flight to stay busy.
constexpr std::size_t mostInFlight = 8000;

static std::string zooProblem(int code)
{
    return code == ZNOAUTH ? "the node's ACL denies access" : zerror(code);
}

bool ZooNode::missing() const
{
    return code == ZNONODE;
}

std::string ZooNode::problem() const
{
    return zooProblem(code);
}

Result<std::unique_ptr<ZooKeeperSession>> ZooKeeperSession::open(const StoreSpec& spec, const Wait& wait)
{
    const auto password = TRY(spec.secret());
    auto session = std::make_unique<ZooKeeperSession>();
    // The client gives a frozen server two thirds of the session's time before it tries the next.
    QStringList addresses;
    for (const auto server : split(spec.servers, ','))
        addresses << qt(TRY(addressToDial(spec.jump, std::string(server), wait))).remove('[').remove(']');
    const auto servers = addresses.size();
    const auto lifetime = servers > 1 ? std::min(sessionTimeout, wait.timeout / 2) : sessionTimeout;
    const auto ignoreEvent = [](zhandle_t*, int, int, const char*, void*) {};
    session->m_handle =
        zookeeper_init2(addresses.join(',').toUtf8().data(), ignoreEvent, static_cast<int>(lifetime.count()),
                        nullptr, nullptr, 0, [](const char*) {});
    if (!session->m_handle)
        return fail(Error::Kind::Unreachable, "the host name does not resolve");
    // By default the names are resolved again before every request.
    zoo_set_servers_resolution_delay(session->m_handle, -1);

    auto lastHeard = session->m_lastHeard;
    for (auto tries = servers;;) {
        const auto connected =
            session->pump(wait, [&] { return zoo_state(session->m_handle) == ZOO_CONNECTED_STATE; });
        if (connected)
            break;
        if (--tries == 0 || wait.stopped() || since(lastHeard) > wait.timeout) {
            session->close();
            return std::unexpected(connected.error());
        }
        session->m_lastHeard = lastHeard;
    }
    if (!spec.user.empty() || !password.empty()) {
        const auto digest = spec.user + ":" + password;
        zoo_add_auth(session->m_handle, "digest", digest.data(), static_cast<int>(digest.size()), nullptr,
                     nullptr);
    }
    return session;
}

ZooKeeperSession::~ZooKeeperSession()
{
    if (m_handle)
        zookeeper_close(m_handle);
}

void ZooKeeperSession::close()
{
    // A polite close would wait for the server that has just failed to answer.
    if (zoo_state(m_handle) == ZOO_CONNECTED_STATE)
        platform::shutDownSocket(m_socket);
    zookeeper_close(std::exchange(m_handle, nullptr));
}

bool ZooKeeperSession::fresh() const
{
    return m_handle && since(m_lastHeard) < Millis(zoo_recv_timeout(m_handle)) / 2 &&
           !platform::waitForSocket(m_socket, {.read = true}, 0ms).read;
}

Result<> ZooKeeperSession::pump(const Wait& wait, const std::function<bool()>& done)
{
    const auto lost = [](int code) {
        const bool hasCause = code == ZCONNECTIONLOSS &&
                              (errno == ECONNREFUSED || errno == EHOSTUNREACH || errno == ENETUNREACH);
        return fail(code == ZAUTHFAILED ? Error::Kind::Denied : Error::Kind::Unreachable, "{}",
                    hasCause ? std::generic_category().message(errno) : zerror(code));
    };
    while (!done()) {
        if (wait.stopped())
            return cancelled();
        if (since(m_lastHeard) > wait.timeout)
            return fail(Error::Kind::Unreachable, "no answer within {}", spoken(wait.timeout));
        int interest = 0;
        timeval ignored{};
        if (const int code = zookeeper_interest(m_handle, &m_socket, &interest, &ignored); code != ZOK)
            return lost(code);
        const auto ready = platform::waitForSocket(
            m_socket, {(interest & ZOOKEEPER_READ) != 0, (interest & ZOOKEEPER_WRITE) != 0}, 20ms);
        int events = (ready.read ? ZOOKEEPER_READ : 0) | (ready.write ? ZOOKEEPER_WRITE : 0);
        // Each call takes one reply, so drain them without a poll in between.
        const auto waitingBefore = m_waiting;
        int code = events ? zookeeper_process(m_handle, events) : ZNOTHING;
        while (code == ZOK && m_waiting < waitingBefore && m_fault == ZOK && !done())
            code = zookeeper_process(m_handle, ZOOKEEPER_READ);
        if (m_waiting < waitingBefore)
            m_lastHeard = Clock::now();
        if (m_fault != ZOK || (code != ZOK && code != ZNOTHING))
            return lost(m_fault != ZOK ? m_fault : code);
    }
    return {};
}

/// The call's target, or null when the connection failed and the result means nothing.
template <class T>
T* ZooKeeperSession::complete(int code, const void* call)
{
    const auto& [session, target] = *static_cast<const Call*>(call);
    --session->m_waiting;
    const bool broken = (code <= ZSYSTEMERROR && code > ZAPIERROR && code != ZBADARGUMENTS) ||
                        code == ZSESSIONEXPIRED || code == ZCLOSING || code == ZSESSIONMOVED ||
                        code == ZAUTHFAILED;
    if (broken)
        session->m_fault = code;
    return broken ? nullptr : static_cast<T*>(target);
}

Result<> ZooKeeperSession::pipeline(std::size_t count, const Wait& wait,
                                    const std::function<void*(std::size_t)>& target,
                                    const std::function<int(std::size_t, const Call*)>& issue)
{
    std::vector<Call> calls(count);
    m_lastHeard = Clock::now();
    Result<> status;
    for (std::size_t next = 0; status && (next < count || m_waiting > 0);) {
        // The client makes two writes for each request.
        platform::corkSocket(m_socket, true);
        for (; status && next < count && m_waiting < mostInFlight; ++next) {
            calls[next] = {this, target(next)};
            if (const int code = issue(next, &calls[next]); code == ZOK)
                ++m_waiting;
            else
                status =
                    fail(code == ZBADARGUMENTS ? Error::Kind::Usage : Error::Kind::Unreachable, "{}",
                         code == ZBADARGUMENTS ? "a name cannot be part of a ZooKeeper path" : zerror(code));
        }
        platform::corkSocket(m_socket, false);
        if (status)
            status = pump(wait, [&] { return m_waiting <= (next < count ? mostInFlight * 3 / 4 : 0); });
    }
    if (!status)
        close(); // runs the outstanding completions while `calls` is alive
    return status;
}

Result<> ZooKeeperSession::sync(const Wait& wait)
{
    return pipeline(
        1, wait, [](std::size_t) { return nullptr; },
        [&](std::size_t, const Call* call) {
            return zoo_async(
                m_handle, "/", [](int code, const char*, const void* call) { complete<void>(code, call); },
                call);
        });
}

Result<> ZooKeeperSession::get(std::span<Cell> cells, const Wait& wait)
{
    const auto store = [](int code, const char* bytes, int size, const Stat* stat, const void* call) {
        auto* cell = complete<Cell>(code, call);
        if (cell)
            *cell = {std::move(cell->key)};
        if (cell && code == ZOK) {
            cell->bytes = size > 0 ? std::string(bytes, size) : "";
            cell->version = stat->version;
            cell->hasChildren = stat->numChildren > 0;
        } else if (cell && code != ZNONODE) {
            cell->error = zooProblem(code);
        }
    };
    return pipeline(
        cells.size(), wait, [&](std::size_t index) { return &cells[index]; },
        [&](std::size_t index, const Call* call) {
            return zoo_aget(m_handle, cells[index].key.c_str(), 0, store, call);
        });
}

Result<> ZooKeeperSession::listChildren(std::span<ZooNode> nodes, const Wait& wait)
{
    const auto store = [](int code, const String_vector* names, const void* call) {
        if (auto* node = complete<ZooNode>(code, call)) {
            node->code = code;
            if (code == ZOK)
                node->children.assign(names->data, names->data + names->count);
        }
    };
    return pipeline(
        nodes.size(), wait, [&](std::size_t index) { return &nodes[index]; },
        [&](std::size_t index, const Call* call) {
            return zoo_aget_children(m_handle, nodes[index].path.c_str(), 0, store, call);
        });
}

Result<> ZooKeeperSession::getAcls(std::span<ZooNode> nodes, const Wait& wait)
{
    const auto store = [](int code, ACL_vector* acl, Stat*, const void* call) {
        if (auto* node = complete<ZooNode>(code, call)) {
            node->code = code;
            for (const auto& entry : code == ZOK ? std::span(acl->data, acl->count) : std::span<ACL>())
                node->acl.push_back({entry.perms, entry.id.scheme, entry.id.id});
        }
    };
    return pipeline(
        nodes.size(), wait, [&](std::size_t index) { return &nodes[index]; },
        [&](std::size_t index, const Call* call) {
            return zoo_aget_acl(m_handle, nodes[index].path.c_str(), store, call);
        });
}

Result<ZooVerdict> ZooKeeperSession::transact(std::span<const ZooStep> steps, const Wait& wait)
{
    std::vector<zoo_op_t> operations(steps.size());
    std::vector<std::vector<ACL>> aclEntries(steps.size());
    std::vector<ACL_vector> acls(steps.size());
    for (std::size_t index = 0; index < steps.size(); ++index) {
        const auto& [kind, path, bytes, version, acl] = steps[index];
        auto* operation = &operations[index];
        for (const auto& entry : acl)
            aclEntries[index].push_back(
                {entry.permissions,
                 {const_cast<char*>(entry.scheme.c_str()), const_cast<char*>(entry.id.c_str())}});
        acls[index] = {static_cast<int>(acl.size()), aclEntries[index].data()};
        const auto size = static_cast<int>(bytes.size());
        if (kind == ZooStep::Kind::Create)
            zoo_create_op_init(operation, path.c_str(), bytes.data(), size, &acls[index], ZOO_PERSISTENT,
                               nullptr, 0);
        else if (kind == ZooStep::Kind::Set)
            zoo_set_op_init(operation, path.c_str(), bytes.data(), size, version, nullptr);
        else
            zoo_delete_op_init(operation, path.c_str(), version);
    }
    std::vector<zoo_op_result_t> results(steps.size());
    int overall = ZOK;
    const auto store = [](int code, const void* call) {
        // A failed transaction reports its first failed step, so only a lost connection is a fault.
        if (auto* verdict = complete<int>(code == ZRUNTIMEINCONSISTENCY ? ZAPIERROR : code, call))
            *verdict = code;
    };
    TRY(pipeline(
        1, wait, [&](std::size_t) { return &overall; },
        [&](std::size_t, const Call* call) {
            return zoo_amulti(m_handle, static_cast<int>(operations.size()), operations.data(),
                              results.data(), store, call);
        }));
    if (overall == ZOK)
        return ZooVerdict();
    const auto failed = std::ranges::find_if(results, [](const auto& result) { return result.err != ZOK; });
    return ZooVerdict{failed == results.end() ? 0 : failed - results.begin(),
                      overall == ZBADVERSION || overall == ZNODEEXISTS || overall == ZNONODE,
                      zooProblem(overall)};
}

} // namespace tidemark
