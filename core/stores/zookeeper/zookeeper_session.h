#pragma once

#include "core/model/wait.h"
#include "core/stores/cells/cell.h"
#include "core/stores/store_spec.h"

#include <memory>
#include <span>

struct _zhandle;

namespace tidemark {

struct ZooAclEntry {
    std::int32_t permissions = 0;
    std::string scheme;
    std::string id;
};

struct ZooNode {
    std::string path;
    int code = 0; ///< ZooKeeper's result for this node.
    std::vector<std::string> children;
    std::vector<ZooAclEntry> acl;

    bool found() const { return code == 0; }
    bool missing() const;
    std::string problem() const;
};

/// One step of an all-or-nothing transaction.
struct ZooStep {
    enum class Kind { Create, Set, Delete };
    Kind kind = Kind::Set;
    std::string path;
    std::string bytes;
    std::int32_t version = -1;
    std::vector<ZooAclEntry> acl;
};

struct ZooVerdict {
    std::optional<std::size_t> failedStep; ///< Nothing when every step was applied.
    bool conflict = false;                 ///< The step's node was not as expected.
    std::string reason;
};

/// The single-threaded C client, driven by whichever thread calls. Requests are pipelined. After a
/// call has failed, the session must be dropped.
class ZooKeeperSession {
public:
    static Result<std::unique_ptr<ZooKeeperSession>> open(const StoreSpec& spec, const Wait& wait);
    ZooKeeperSession() = default;
    ZooKeeperSession(const ZooKeeperSession&) = delete;
    ZooKeeperSession& operator=(const ZooKeeperSession&) = delete;
    ~ZooKeeperSession();

    /// Nothing sends heartbeats between calls, so an idle session must not be trusted for long.
    bool fresh() const;

    /// Catches this server up with the leader, and with any write whose reply was lost.
    Result<> sync(const Wait& wait);
    Result<> get(std::span<Cell> cells, const Wait& wait);
    Result<> listChildren(std::span<ZooNode> nodes, const Wait& wait);
    Result<> getAcls(std::span<ZooNode> nodes, const Wait& wait);
    /// A failure means that the outcome is unknown.
    Result<ZooVerdict> transact(std::span<const ZooStep> steps, const Wait& wait);

private:
    struct Call {
        ZooKeeperSession* session;
        void* target;
    };
    template <class T>
    static T* complete(int code, const void* call);
    Result<> pipeline(std::size_t count, const Wait& wait, const std::function<void*(std::size_t)>& target,
                      const std::function<int(std::size_t, const Call*)>& issue);
    Result<> pump(const Wait& wait, const std::function<bool()>& done);
    void close();

    _zhandle* m_handle = nullptr;
    int m_socket = -1;
    std::size_t m_waiting = 0;
    int m_fault = 0;
    Clock::time_point m_lastHeard = Clock::now();
};

} // namespace tidemark
