#include "ui/session/session.h"

#include "core/edit/recent_edits.h"
#include "core/settings/profile_file.h"
#include "core/text/words.h"

namespace tidemark::ui {

/// A large store is kept busy a quarter of the time at most, and less once nothing in it moves and nobody
/// has just asked. A failed one is tried again at once.
static Millis restAfter(const Snapshot& snapshot, Millis took, Millis sinceAsked)
{
    constexpr int quietEnough = 3, rowsPerMillisecond = 6;
    Millis rest = 3 * took;
    if (snapshot.quietReads >= quietEnough && sinceAsked > 30s) {
        std::int64_t rows = 0;
        for (const auto& group : snapshot.reading.groups) {
            for (const auto& topic : group.topics)
                rows += std::ssize(topic.partitions);
        }
        rest = std::max(rest, Millis(rows / rowsPerMillisecond));
    }
    return snapshot.whole() ? std::min<Millis>(rest, 30s) : 0s;
}

Session::Session(Connection connection) : m_connection(std::move(connection))
{
    for (const auto& spec : profile().stores)
        m_sources.emplace_back().monitor = std::make_shared<Monitor>(
            spec, MonitorOptions{.patience{profile().stallAfter.value_or(Patience().stallAfter)}});
    connect(&m_timer, &QTimer::timeout, this, &Session::poll);
    poll();
}

Session::~Session()
{
    m_closing.request_stop();
    releaseInBackground(std::move(m_connection.cluster));
    for (auto& source : m_sources)
        releaseInBackground(std::move(source.monitor));
}

std::vector<SharedSnapshot> Session::snapshots() const
{
    std::vector<SharedSnapshot> snapshots;
    for (const auto& source : m_sources) {
        if (source.snapshot)
            snapshots.push_back(source.snapshot);
    }
    return snapshots;
}

bool Session::loading() const
{
    return snapshots().size() < m_sources.size();
}

Session::Activity Session::activityOf(const Plan& plan) const
{
    return plan.clusterId == profile().clusterId ? activityOf(plan.store, plan.groups()) : Activity();
}

Session::Activity Session::activityOf(const StoreSpec& store, const std::set<std::string>& groups) const
{
    const auto source = std::ranges::find_if(
        m_sources, [&](const Source& s) { return s.monitor->spec().identity() == store.identity(); });
    if (source == m_sources.end() || !source->snapshot)
        return {};
    const auto& snapshot = *source->snapshot;
    Activity activity{Millis::max()};
    for (const auto& name : groups) {
        const auto* group = findGroup(snapshot.reading, name);
        // Old history, as when refreshing is paused, says nothing about now.
        if (!group || group->stale || wallClock() - snapshot.readAt > m_guardTime)
            return {};
        activity = {std::min(activity.quiet, snapshot.readAt - group->quietSince),
                    activity.moved || group->moved};
    }
    return activity;
}

void Session::setInterval(Millis interval)
{
    if (interval > 0s)
        m_timer.start(interval);
    else
        m_timer.stop();
}

void Session::refresh()
{
    m_lastAskedFor = Clock::now();
    for (auto& source : m_sources) {
        source.restUntil = {};
        source.readAgain = source.job.running(); // that read began before whatever the user wants to see
    }
    poll();
}

std::shared_ptr<ClusterView> Session::newView()
{
    // The view keeps the cluster alive for work that outlasts the session.
    return {new ClusterView(*m_connection.cluster, {m_connection.wait.timeout, m_closing.get_token()}),
            [cluster = m_connection.cluster](ClusterView* view) {
                runInBackground([cluster, view] { delete view; });
            }};
}

void Session::poll()
{
    const auto view = newView();
    if (!m_factsJob.running()) {
        const auto load = [view, profile = profile()](const std::stop_token&) {
            auto facts = view->facts();
            if (facts)
                std::ignore = rememberClusterId(profile, (*facts)->id);
            return facts;
        };
        m_factsJob.start(load, [this](const Result<std::shared_ptr<const ClusterFacts>>& facts) {
            m_clusterFailure = facts ? std::nullopt : std::optional(facts.error());
            if (facts) {
                m_facts = *facts;
                m_connection.profile.clusterId = m_facts->id;
            }
            emit factsChanged();
        });
    }
    for (auto& source : m_sources) {
        if (!source.job.running() && Clock::now() >= source.restUntil)
            read(source, view);
    }
}

void Session::read(Source& source, const std::shared_ptr<ClusterView>& view)
{
    const auto load = [view, monitor = source.monitor, previous = source.snapshot,
                       onScreen = m_onScreen(source.monitor->spec())](const std::stop_token&) {
        // The first rows do not wait for ages.
        auto snapshot = monitor->refresh(*view, onScreen, previous != nullptr);
        const auto facts = view->facts();
        auto overwrites = facts ? RecentEdits::load((*facts)->id, {&monitor->spec(), 1})
                                      .overwritten(*snapshot, previous.get())
                                : std::vector<std::string>();
        return std::pair(std::move(snapshot), std::move(overwrites));
    };
    source.job.start(load, [this, &source, view, began = Clock::now()](
                               std::pair<SharedSnapshot, std::vector<std::string>> result) {
        auto& [snapshot, overwrites] = result;
        for (const auto& text : overwrites) {
            if (m_reportedOverwrites.insert(text).second)
                emit editOverwritten(qt(text));
        }
        source.restUntil = Clock::now() + restAfter(*snapshot, since(began), since(m_lastAskedFor));
        const bool first = !source.snapshot;
        show(source, std::move(snapshot));
        if (first && !source.job.running())
            addAges(source, view);
    });
}

void Session::addAges(Source& source, const std::shared_ptr<ClusterView>& view)
{
    const auto load = [view, monitor = source.monitor, onScreen = m_onScreen(source.monitor->spec())](
                          const std::stop_token&) { return monitor->addAges(*view, onScreen); };
    source.job.start(load, [this, &source](const SharedSnapshot& snapshot) {
        show(source, snapshot ? snapshot : source.snapshot);
    });
}

void Session::show(Source& source, SharedSnapshot snapshot)
{
    releaseInBackground(std::exchange(source.snapshot, std::move(snapshot)));
    if (std::exchange(source.readAgain, false))
        read(source, newView());
    emit snapshotsChanged();
}

} // namespace tidemark::ui
