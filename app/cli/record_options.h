#pragma once

#include "app/cli/command.h"
#include "core/records/scan.h"

namespace tidemark::cli {

/// The options that decode, filter and select, which tail, replay and run share.
struct SearchOptions {
    std::optional<std::string> key, grep, where, select, keyFormat, valueFormat;

    void addTo(Arguments& arguments);
    /// The flags that were given override `search`.
    Search over(Search search, const Profile& profile) const;
};

/// --format and -f.
struct FormatOptions {
    std::string name;
    std::optional<std::string> pattern;

    void addTo(Arguments& arguments);
    Result<RecordFormat> forStandardOutput() const;
};

Result<Position> positionIn(std::string_view option, std::string_view text);

/// Prints notes, and progress where a person is watching and it would not mix with the records.
ScanListener terminalListener();
void clearProgress();

} // namespace tidemark::cli
