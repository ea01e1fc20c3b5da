#pragma once

#include <fmt/format.h>

#include <expected>
#include <string>

namespace tidemark {

/// A failure, as a kind for code and a sentence for people. The sentence never holds a secret.
struct Error {
    enum class Kind {
        Usage,       ///< The user's options or text are wrong.
        Unreachable, ///< A server is down or silent; trying again may work.
        Denied,      ///< A server refused the login or the request.
        Refused,     ///< Tidemark declined, to keep data safe.
        Busy,        ///< Declined, because a job is running.
        Moved,       ///< Declined, because the offsets are not as they were.
        Cancelled,
        Failed,
    };
    Kind kind = Kind::Failed;
    std::string message;

    bool operator==(const Error&) const = default;
};

template <class T = void>
using Result = std::expected<T, Error>;

template <class... Args>
[[nodiscard]] std::unexpected<Error> fail(Error::Kind kind, fmt::format_string<Args...> format,
                                          Args&&... args)
{
    return std::unexpected(Error{kind, fmt::format(format, std::forward<Args>(args)...)});
}

[[nodiscard]] inline std::unexpected<Error> cancelled()
{
    return fail(Error::Kind::Cancelled, "Cancelled");
}

/// The same failure, with where it happened in front.
[[nodiscard]] inline std::unexpected<Error> within(std::string_view place, const Error& error)
{
    return fail(error.kind, "{}: {}", place, error.message);
}

} // namespace tidemark

/// Yields a Result's value, or returns its error from the enclosing function.
#define TRY(...)                                                                                             \
    __extension__({                                                                                          \
        auto&& tried = (__VA_ARGS__);                                                                        \
        if (!tried)                                                                                          \
            return std::unexpected(tried.error());                                                           \
        *std::move(tried);                                                                                   \
    })
