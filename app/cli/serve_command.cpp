#include "app/cli/watch_options.h"
#include "core/health/metrics.h"
#include "core/platform/platform.h"
#include "core/text/times.h"
#include "core/text/words.h"

#include <httplib.h>

namespace tidemark::cli {
namespace {

class ServeCommand final : public Command {
    void declare(Arguments& arguments) override
    {
        m_selection.addTo(arguments);
        arguments.option("--listen", "HOST:PORT", m_listen, "Where to serve /metrics (127.0.0.1:9308)");
        arguments.option("--interval", "DURATION", m_interval, "How often to read the stores (10s)");
        arguments.option("--cluster-name", "NAME", m_clusterName,
                         "The cluster_name label; the profile's name by default");
        m_connection.addTo(arguments);
    }

    Result<> listen()
    {
        const auto address = m_listen.value_or("127.0.0.1:9308");
        const auto colon = address.rfind(':');
        const auto port = parseNumber<std::uint16_t>(address.substr(colon + 1));
        if (colon == std::string::npos || !port)
            return fail(Error::Kind::Usage, "--listen takes HOST:PORT");
        const auto host =
            colon == 0 ? "127.0.0.1" : qt(address.substr(0, colon)).remove('[').remove(']').toStdString();
        // By default it would share the port with another server, and each would get some scrapes.
        m_server.set_socket_options([](socket_t socket) {
            const int yes = 1;
            setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
        });
        m_server.set_payload_max_length(4096);
        m_server.Get("/metrics", [this](const httplib::Request&, httplib::Response& response) {
            const std::scoped_lock lock(m_mutex);
            response.set_content(m_metrics, "text/plain; version=0.0.4; charset=utf-8");
        });
        const int bound = *port == 0                           ? m_server.bind_to_any_port(host)
                          : m_server.bind_to_port(host, *port) ? *port
                                                               : -1;
        if (bound < 0)
            return fail(Error::Kind::Failed, "Cannot listen on {}; the port may be in use", address);
        m_url = fmt::format("http://{}:{}/metrics", host, bound);
        return {};
    }

    Result<Exit> run() override
    {
        const auto interval = TRY(parseDuration(m_interval.value_or("10s")));
        const auto connection = TRY(connect()).until(platform::stopOnInterrupt());
        TRY(listen());
        m_monitors = monitorsFor(connection.profile, m_selection.selector());
        std::vector<Error> reported;
        do {
            auto view = connection.view();
            const auto snapshots = refreshAll(m_monitors, view);
            auto metrics = prometheusMetrics(snapshots, m_clusterName.value_or(connection.profile.title()));
            const auto troubles = troublesOf(snapshots);
            for (const auto& trouble : troubles) {
                if (trouble.kind == Error::Kind::Usage)
                    return std::unexpected(trouble);
                if (std::ranges::count(reported, trouble) == 0 && trouble.kind != Error::Kind::Cancelled)
                    note(trouble.message);
            }
            reported = troubles;
            const std::scoped_lock lock(m_mutex);
            if (std::exchange(m_metrics, std::move(metrics)).empty()) {
                std::thread([this] { m_server.listen_after_bind(); }).detach();
                note("Serving " + m_url);
            }
        } while (connection.wait.pause(std::max<Millis>(interval, 100ms)));
        return Exit::Done;
    }

    SelectorOptions m_selection;
    std::optional<std::string> m_listen, m_interval, m_clusterName;
    std::vector<Monitor> m_monitors;
    httplib::Server m_server;
    std::mutex m_mutex;
    std::string m_metrics, m_url;
};

} // namespace

std::unique_ptr<Command> serveCommand()
{
    return std::make_unique<ServeCommand>();
}

} // namespace tidemark::cli
