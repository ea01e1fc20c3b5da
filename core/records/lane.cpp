#include "core/records/lane.h"

namespace tidemark {
namespace {

struct SharedOutput {
    RecordFormat format;
    Output output;
    std::mutex mutex;
};

class OutputLane final : public Lane {
public:
    explicit OutputLane(std::shared_ptr<SharedOutput> shared) : m_shared(std::move(shared)) {}

    Result<> add(const Match& match) override
    {
        constexpr std::size_t fullBuffer = 256 * 1024;
        m_shared->format.append(m_buffer, match);
        return m_buffer.size() < fullBuffer ? Result<>() : flush();
    }

    Result<> flush() override
    {
        if (m_buffer.empty())
            return {};
        const std::scoped_lock lock(m_shared->mutex);
        auto written = m_shared->output(m_buffer);
        m_buffer.clear();
        return written;
    }

private:
    std::shared_ptr<SharedOutput> m_shared;
    std::string m_buffer;
};

} // namespace

Lanes lanesTo(const RecordFormat& format, Output output)
{
    const auto shared = std::make_shared<SharedOutput>(format, std::move(output));
    return {[shared] { return std::make_unique<OutputLane>(shared); }, format.needsHeaders()};
}

} // namespace tidemark
