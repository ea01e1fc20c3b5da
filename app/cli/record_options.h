#pragma once

#include "app/cli/command.h"
#include "core/records/scan.h"

namespace tidemark::cli {

/// The options that decode, filter and select, which tail, replay and run share.
struct SearchOptions {
    std::optional<std::string> key, grep, where, select, keyFormat, valueFormat;

    void addTo(Arguments& arguments);
    /// The flags that were given override `search`.
    Search over(const Search& search, const Profile& profile) const;
};

/// Which records tail and replay read.
struct QueryOptions {
    std::vector<std::string> topics;
    std::optional<std::string> from, until, group;
    bool uncommitted = false;
    SearchOptions search;

    /// Without `mayFollow`, both ends of the range are required.
    void addTo(Arguments& arguments, bool mayFollow = true);
    Result<Query> queryFor(const Profile& profile) const;
};

/// What a command that writes records needs to go ahead.
struct WriteOptions {
    bool execute = false;
    std::optional<std::string> reason;
    std::vector<std::string> confirmed;

    void addTo(Arguments& arguments);
};

/// --format and -f.
struct FormatOptions {
    std::string name;
    std::optional<std::string> pattern;

    void addTo(Arguments& arguments);
    Result<RecordFormat> forStandardOutput() const;
};

/// Prints notes, and progress where a person is watching and it would not mix with the records.
ScanListener terminalListener();
void clearProgress();

} // namespace tidemark::cli
