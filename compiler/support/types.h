#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace woglac {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using i32 = std::int32_t;
using i64 = std::int64_t;

/// A block position. Arithmetic on world positions wraps at 32 bits.
using Int3 = std::array<i32, 3>;

constexpr i32 wrappingAdd(i32 a, i32 b) { return static_cast<i32>(static_cast<u32>(a) + static_cast<u32>(b)); }

constexpr int kChunkSide = 16;
constexpr int kColumnCells = kChunkSide * kChunkSide;
constexpr int kChunkCells = kColumnCells * kChunkSide;

constexpr Int3 chunkOrigin(Int3 position) { return {position[0] & ~15, position[1] & ~15, position[2] & ~15}; }

/// Where a position's value lies among those of its chunk.
constexpr u32 cellOf(Int3 position) { return (position[0] & 15) + (position[1] & 15) * 16 + (position[2] & 15) * 256; }

constexpr u16 kAir = 0;
constexpr u16 kUndefinedBlock = 1;
/// The UIDs of those two, by ID.
inline constexpr std::array<std::string_view, 2> kFixedUids{"block.air", "block.undefined"};

/// The types of the language.
enum class Type : u8 { Float, Float2, Float3, Bool, Block, Rule, ComponentNode };

inline constexpr std::array kAllTypes{Type::Float, Type::Float2, Type::Float3,       Type::Bool,
                                      Type::Block, Type::Rule,   Type::ComponentNode};

constexpr std::string_view nameOf(Type type) {
    constexpr std::array<std::string_view, 7> kNames{"Float", "Float2", "Float3",       "Bool",
                                                     "Block", "Rule",   "ComponentNode"};
    return kNames[static_cast<int>(type)];
}

constexpr std::optional<Type> typeNamed(std::string_view name) {
    for (Type type : kAllTypes)
        if (nameOf(type) == name)
            return type;
    return std::nullopt;
}

constexpr int componentCount(Type type) { return type == Type::Float3 ? 3 : type == Type::Float2 ? 2 : 1; }

/// The size of one record in a reply, or 0 for a type that cannot be sent.
constexpr int recordBytes(Type type) {
    constexpr std::array kBytes{4, 8, 12, 1, 2, 0, 0};
    return kBytes[static_cast<int>(type)];
}

/// Dimensionality as the language defines it: C < PC < 2D < 3D.
enum class Dim : u8 { Constant, PerChunk, Flat, Solid };

constexpr std::string_view nameOf(Dim dim) {
    constexpr std::array<std::string_view, 4> kNames{"C", "PC", "2D", "3D"};
    return kNames[static_cast<int>(dim)];
}

constexpr int recordCount(Dim dim) { return dim == Dim::Solid ? kChunkCells : dim == Dim::Flat ? kColumnCells : 1; }

} // namespace woglac
