#include "core/text/times.h"

#include "core/text/words.h"

#include <QDateTime>
#include <QRegularExpression>

#include <array>
#include <cmath>

namespace tidemark {

Result<Millis> parseDuration(std::string_view text)
{
    static const QRegularExpression pattern(
        QStringLiteral(
            R"(^(?|P(?=.)(?:#D)?(?:T(?=.)(?:#H)?(?:#M)?(?:#S)?)?|(?=.)(?:#d)?(?:#h)?(?:#m)?(?:#s)?(?:#ms)?|0)$)")
            .replace('#', R"((\d{1,9}(?:\.\d+)?))"),
        QRegularExpression::CaseInsensitiveOption);
    const auto match = pattern.match(qt(text));
    if (!match.hasMatch())
        return fail(Error::Kind::Usage, "{} is not a duration; write it as 30s, 15m, 2h or PT15M",
                    inQuotes(text));
    constexpr std::array<Millis, 5> units{24h, 1h, 1min, 1s, 1ms};
    Millis total{};
    for (int unit = 0; unit < std::ssize(units); ++unit)
        total += Millis(std::llround(match.captured(unit + 1).toDouble() * units[unit].count()));
    // Much more would overflow a clock's nanoseconds.
    if (total > std::chrono::years(100))
        return fail(Error::Kind::Usage, "{} is over the limit of 100 years", inQuotes(text));
    return total;
}

Result<Timestamp> parseTime(std::string_view text)
{
    // Qt alone would take "2024-05-01 nonsense" for midnight.
    static const QRegularExpression pattern(
        R"(^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:[.,]\d{1,9})?)?) ?(?:Z|UTC|([+-]\d\d(?::?\d\d)?))?)?$)");
    const auto match = pattern.match(qt(text));
    if (!match.hasMatch())
        return fail(Error::Kind::Usage,
                    "{} is not a time; write it as 2024-05-01T12:00:00.000, with Z or +02:00 for a zone",
                    inQuotes(text));
    const auto partOr = [&](int part, const char* otherwise) {
        return match.hasCaptured(part) ? match.captured(part) : QString(otherwise);
    };
    const auto time = QDateTime::fromString(match.captured(1) + 'T' + partOr(2, "00:00") + partOr(3, "Z"),
                                            Qt::ISODateWithMs);
    if (!time.isValid())
        return fail(Error::Kind::Usage, "{} is not on the calendar or the clock", inQuotes(text));
    if (time.toMSecsSinceEpoch() < 0)
        return fail(Error::Kind::Usage, "{} is before 1970, where Kafka's timestamps begin", inQuotes(text));
    return Timestamp(Millis(time.toMSecsSinceEpoch()));
}

static QDateTime inZone(Timestamp time, Qt::TimeSpec zone)
{
    return QDateTime::fromMSecsSinceEpoch(millisOf(time), zone);
}

static std::string withZoneName(const QDateTime& time)
{
    return time.toString(u"yyyy-MM-dd HH:mm:ss.zzz t").toStdString();
}

std::string isoTime(Timestamp time)
{
    return inZone(time, Qt::UTC).toString(Qt::ISODateWithMs).toStdString();
}

std::string utcTime(Timestamp time)
{
    return withZoneName(inZone(time, Qt::UTC));
}

std::string localTime(Timestamp time)
{
    return withZoneName(inZone(time, Qt::LocalTime));
}

std::optional<std::string> preciseTime(std::int64_t seconds, std::int64_t fraction, int digits)
{
    constexpr std::int64_t firstSecond = -62'135'596'800, lastSecond = 253'402'300'799;
    if (seconds < firstSecond || seconds > lastSecond || fraction < 0)
        return std::nullopt;
    const auto whole =
        QDateTime::fromSecsSinceEpoch(seconds, Qt::UTC).toString(Qt::ISODate).chopped(1).toStdString();
    return digits > 0 ? fmt::format("{}.{:0{}}", whole, fraction, digits) : whole;
}

std::string bothTimes(Timestamp time)
{
    return inZone(time, Qt::LocalTime).offsetFromUtc() == 0
               ? utcTime(time)
               : fmt::format("{} ({})", utcTime(time), localTime(time));
}

} // namespace tidemark
