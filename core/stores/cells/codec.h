#pragma once

#include "core/model/change.h"
#include "core/stores/cells/cell.h"
#include "core/stores/store_spec.h"

#include <span>

namespace tidemark {

/// Sets the offset from the number that a job stored, or else the error.
void decodeOffset(const Layout& layout, std::string_view text, Stored& stored);
std::string encodeOffset(const Layout& layout, Offset next);

/// Gets one offset of a cell, with each way to read the names that the value gives it.
using EntrySink = std::function<void(std::span<const ValueEntry> readings, Stored stored)>;
/// A value that does not fit the layout is one entry with an error and no names. `Stored::bytes` is the
/// whole value, or in a list just the item, wrapped as the value is. Takes the cell's value.
void decodeCell(const Layout& layout, Cell& cell, const EntrySink& sink);
/// What stands for a value whose own names disagree with its key's.
Stored misplaced(const Stored& stored);
/// What the cell holds for each key.
std::vector<Stored> entriesFor(const Layout& layout, Cell cell, std::span<const OffsetKey* const> keys);

/// What a new value takes after.
struct ValueModel {
    Wrapper wrapper = Wrapper::None;
    std::string text;

    /// Nothing unless the bytes hold an offset.
    static std::optional<ValueModel> of(const Layout& layout, const std::optional<std::string>& bytes);
};

/// A cell's value after the changes, which must all belong to it; nothing if it is to be deleted.
Result<std::optional<std::string>> patchCell(const Layout& layout, const std::optional<std::string>& bytes,
                                             std::span<const Change* const> changes, const ValueModel& model);

} // namespace tidemark
