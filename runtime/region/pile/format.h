#pragma once

#include "runtime/region/compression.h"

#include <array>
#include <optional>

/// The `.pile` file of Pile v0.1.5. Coordinates here are Minecraft's, with Y up.
namespace woglac::region::pile {

constexpr std::size_t kMaxColumns = 1'000'000;
constexpr std::size_t kMaxSections = 4096;
constexpr std::size_t kMaxPalette = 65536;
constexpr std::size_t kMaxString = 1 << 20;
constexpr std::size_t kMaxBlob = 16 << 20;
/// The format has no such limits, but a column is held whole, and a few compressed bytes can stand for gigabytes.
/// Items are palette entries, block entities, entities and ticks, which take far more room in memory than in a file.
constexpr std::size_t kMaxColumnBytes = 128 << 20;
constexpr std::size_t kMaxColumnItems = 1 << 20;

/// Throws PayloadTooLarge if a column is past either limit.
void checkColumnSize(u64 plainBytes, u64 items);

constexpr std::string_view kAirName = "minecraft:air";
constexpr std::string_view kPlainsName = "minecraft:plains";

/// Up to v0.1.4, every column had a blob of heightmaps. The header does not tell the two apart.
enum class Layout : u8 { Current, Legacy };

/// One index for each cell of a section, in the order X + 16 Z + 256 Y.
using CellIndices = std::array<u16, 4096>;

/// The blocks or the biomes of a section, exactly as the file has them.
struct Cells {
    std::vector<std::string> palette;
    std::vector<u64> words;

    bool operator==(const Cells&) const = default;

    /// Missing words and indices past the palette give entry 0.
    CellIndices unpack() const;
    /// Sets the words, to suit the palette.
    void pack(const CellIndices& indices);
};

struct Section {
    Cells blocks{{std::string(kAirName)}};
    Cells biomes{{std::string(kPlainsName)}};
    bool operator==(const Section&) const = default;
};

struct BlockEntity {
    /// X in the low four bits, Z in the high four.
    u8 packedXZ = 0;
    i32 y = 0;
    std::string id;
    Bytes data;
    bool operator==(const BlockEntity&) const = default;
};

struct Entity {
    std::string id;
    std::string uuid;
    /// Position, yaw, pitch and velocity.
    std::array<float, 8> motion{};
    Bytes data;
    bool operator==(const Entity&) const = default;
};

struct Tick {
    u8 packedXZ = 0;
    i32 y = 0;
    std::string block;
    i64 due = 0;
    bool operator==(const Tick&) const = default;
};

struct ColumnPos {
    i32 x = 0, z = 0;
    auto operator<=>(const ColumnPos&) const = default;
};

struct Column {
    ColumnPos pos;
    /// From the bottom up, one for each section of the file's range.
    std::vector<Section> sections;
    std::vector<BlockEntity> blockEntities;
    std::vector<Entity> entities;
    std::vector<Tick> ticks;
    Bytes heightmaps;
    Bytes userData;
    bool operator==(const Column&) const = default;
};

/// From `min` up to, and not including, `max`.
struct SectionRange {
    i32 min = 0, max = 0;

    bool operator==(const SectionRange&) const = default;
    i64 size() const { return static_cast<i64>(max) - min; }
    bool contains(i32 section) const { return section >= min && section < max; }
    /// Throws this code if no file can have the range.
    void check(ErrorCode code) const;
};

struct Header {
    SectionRange range;
    Bytes userData;
    bool operator==(const Header&) const = default;
};

using ColumnVisitor = std::function<void(const Header&, Column&)>;

/// Shows the visitor each column in file order, duplicates included, and holds only one at a time. Fails unless the
/// last one ends exactly where the payload does.
Header readColumns(ByteView file, Layout layout, const ColumnVisitor& visit);

/// Validates the whole file, and returns the first layout that fits it: the forced one, or else Current, then Legacy.
Layout detectLayout(ByteView file, std::optional<Layout> forced = std::nullopt);

struct EncodeOptions {
    Layout layout = Layout::Current;
    CompressionLevel level = CompressionLevel::Default;
    /// Passes output on as it is made, instead of holding the payload to learn its size and whether it shrinks.
    bool streaming = false;
};

/// Writes a file column by column. Methods throw for anything that a reader would refuse.
class Writer {
public:
    Writer(const Header& header, std::size_t columnCount, EncodeOptions options, ByteSink sink);
    void write(const Column& column);
    void finish();

private:
    void writeFileHeader(std::size_t payloadSize);
    void flush(bool last);

    EncodeOptions options_;
    ByteSink sink_;
    SectionRange range_;
    std::size_t columnsLeft_;
    Bytes payload_;
    std::optional<StreamCompressor> compressor_;
};

/// A whole file in memory.
struct World {
    Header header;
    std::vector<Column> columns;
    bool operator==(const World&) const = default;
};

/// The columns come in ascending order of X, then Z. Of duplicates, the last one wins.
World decodeWorld(ByteView file, std::optional<Layout> forced = std::nullopt);
Bytes encodeWorld(const World& world, EncodeOptions options);

} // namespace woglac::region::pile
