#pragma once

#include "compiler/support/bytes.h"

#include <string_view>

namespace woglac::exporting {

/// Writes Minecraft's Named Binary Tags. A `fill` is a function that adds the members of a compound.
class Nbt {
public:
    void addByte(std::string_view name, int value) { add(Tag::Byte, name, static_cast<u8>(value)); }
    void addShort(std::string_view name, i64 value) { add(Tag::Short, name, static_cast<u16>(value)); }
    void addInt(std::string_view name, i64 value) { add(Tag::Int, name, static_cast<i32>(value)); }
    void addLong(std::string_view name, i64 value) { add(Tag::Long, name, value); }
    void addString(std::string_view name, std::string_view value);
    void addInts(std::string_view name, std::span<const i32> values) { addArray(Tag::IntArray, name, values); }
    void addLongs(std::string_view name, std::span<const u64> values) { addArray(Tag::LongArray, name, values); }
    void addStrings(std::string_view name, std::span<const std::string_view> values);

    template <class Fill>
    void addCompound(std::string_view name, Fill fill) {
        openCompound(name);
        fill();
        closeCompound();
    }

    /// A list, with a compound for each item.
    template <class Items, class Fill>
    void addCompounds(std::string_view name, const Items& items, Fill fill) {
        openList(name, Tag::Compound, std::size(items));
        for (const auto& item : items) {
            fill(item);
            closeCompound();
        }
    }

    // For a file that is too large to hold: the array's bytes are written between two calls of `take`.
    void openCompound(std::string_view name) { open(Tag::Compound, name); }
    void announceBytes(std::string_view name, u64 count) { add(Tag::ByteArray, name, static_cast<i32>(count)); }
    void closeCompound() { bytes_.push_back(0); }

    Bytes take() { return std::exchange(bytes_, {}); }

private:
    enum class Tag : u8 { Byte = 1, Short, Int, Long, ByteArray = 7, String, List, Compound, IntArray, LongArray };

    void open(Tag tag, std::string_view name);
    void openList(std::string_view name, Tag tag, std::size_t count);
    void appendString(std::string_view text);

    template <class Number>
    void add(Tag tag, std::string_view name, Number value) {
        open(tag, name);
        appendBigEndian(bytes_, value);
    }

    template <class Number>
    void addArray(Tag tag, std::string_view name, std::span<const Number> values) {
        add(tag, name, static_cast<i32>(values.size()));
        for (const Number value : values)
            appendBigEndian(bytes_, value);
    }

    Bytes bytes_;
};

} // namespace woglac::exporting
