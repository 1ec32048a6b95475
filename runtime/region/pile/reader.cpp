#include "runtime/region/pile/format.h"

#include <algorithm>
#include <map>

namespace woglac::region::pile {
namespace {

constexpr std::int16_t kFormatVersion = 1;

/// The payload of a file, decompressed as far as it has been read. Containers grow as their content arrives, so a
/// false count costs no memory.
class Payload {
public:
    explicit Payload(ByteView file) {
        StoreReader in(file);
        if (textOf(file).starts_with("PILE"))
            fail(ErrorCode::UnsupportedVersion, "this is version 2 of the Pile format, and only version 1 is read");
        expectMagic(in, "Pile");
        if (const auto version = loadBigEndian<std::int16_t>(in.take(2).data()); version > kFormatVersion)
            expectVersion(kFormatVersion, version);
        const auto compression = in.read<u8>();
        if (compression > 1)
            fail(ErrorCode::Malformed, "unknown compression {}", compression);
        // The size field is 0 in streamed files, so it is never relied on.
        readVarint(in);
        if (compression)
            decompressor_.emplace(in.rest());
        else
            piece_ = in;
    }

    void startColumn() { columnBytes_ = columnItems_ = 0; }
    void checkColumn() const { checkColumnSize(columnBytes_, columnItems_); }

    bool isAtEnd() {
        if (piece_.isAtEnd() && decompressor_)
            piece_ = StoreReader(decompressor_->next());
        return piece_.isAtEnd();
    }

    /// Fixed-size numbers are big-endian.
    template <class T>
    T read() {
        std::array<u8, sizeof(T)> bytes;
        for (u8& byte : bytes)
            byte = takeUpTo(1)[0];
        return loadBigEndian<T>(bytes.data());
    }

    i64 readVar() { return unzigzag(readVarint(*this)); }
    std::string readString() { return readBytes<std::string>("bytes in a string", kMaxString); }
    Bytes readBlob() { return readBytes<Bytes>("bytes in a blob", kMaxBlob); }

    u64 readCount(std::string_view things, u64 limit) {
        const i64 count = readVar();
        if (count < 0 || static_cast<u64>(count) > limit)
            fail(ErrorCode::Malformed, "there cannot be {} {}{}", count, things,
                 count < 0 ? "" : fmt::format(" (the limit is {})", limit));
        return count;
    }

    template <class ReadItem>
    auto readList(std::string_view things, const ReadItem& readItem, u64 limit = INT64_MAX) {
        std::vector<decltype(readItem())> items;
        for (u64 left = readCount(things, limit); left > 0; --left) {
            items.push_back(readItem());
            columnItems_ += !std::is_integral_v<decltype(readItem())>;
            checkColumn();
        }
        return items;
    }

private:
    ByteView takeUpTo(std::size_t size) {
        if (isAtEnd())
            fail(ErrorCode::Truncated, "the payload ends early");
        const ByteView taken = piece_.take(std::min(size, piece_.rest().size()));
        columnBytes_ += taken.size();
        return taken;
    }

    template <class Container>
    Container readBytes(std::string_view things, u64 limit) {
        Container bytes;
        for (const u64 size = readCount(things, limit); bytes.size() < size;) {
            const ByteView part = takeUpTo(size - bytes.size());
            bytes.insert(bytes.end(), part.begin(), part.end());
        }
        return bytes;
    }

    std::optional<StreamDecompressor> decompressor_;
    StoreReader piece_{ByteView()};
    u64 columnBytes_ = 0, columnItems_ = 0;
};

// The fields of a braced list are evaluated in order, which here is the order of the file.

Cells readCells(Payload& in) {
    const auto readName = [&] { return in.readString(); };
    return {in.readList("palette entries", readName, kMaxPalette),
            in.readList("words", [&] { return in.read<u64>(); })};
}

Entity readEntity(Payload& in) {
    Entity entity{in.readString(), in.readString()};
    for (float& value : entity.motion)
        value = in.read<float>();
    entity.data = in.readBlob();
    return entity;
}

Column readColumn(Payload& in, SectionRange range, Layout layout) {
    in.startColumn();
    Column column{{in.read<i32>(), in.read<i32>()}};
    for (i64 i = 0; i < range.size(); ++i)
        column.sections.push_back({readCells(in), readCells(in)});
    column.blockEntities = in.readList(
        "block entities", [&] { return BlockEntity{in.read<u8>(), in.read<i32>(), in.readString(), in.readBlob()}; });
    column.entities = in.readList("entities", [&] { return readEntity(in); });
    column.ticks =
        in.readList("ticks", [&] { return Tick{in.read<u8>(), in.read<i32>(), in.readString(), in.readVar()}; });
    if (layout == Layout::Legacy)
        column.heightmaps = in.readBlob();
    column.userData = in.readBlob();
    in.checkColumn();
    return column;
}

void validate(ByteView file, Layout layout) {
    readColumns(file, layout, [](const Header&, Column&) {});
}

bool fits(ByteView file, Layout layout) {
    try {
        validate(file, layout);
        return true;
    } catch (const StoreError&) {
        return false;
    }
}

} // namespace

void checkColumnSize(u64 plainBytes, u64 items) {
    if (plainBytes > kMaxColumnBytes)
        failTooLarge("bytes in a Pile column", plainBytes, kMaxColumnBytes);
    if (items > kMaxColumnItems)
        failTooLarge("palette entries, block entities, entities and ticks in a Pile column", items, kMaxColumnItems);
}

void SectionRange::check(ErrorCode code) const {
    if (size() < 0 || size() > static_cast<i64>(kMaxSections))
        fail(code, "the sections {}..{} are not a range of 0 to {} sections", min, max, kMaxSections);
}

CellIndices Cells::unpack() const {
    CellIndices indices{};
    if (palette.size() < 2)
        return indices;
    const std::size_t bits = std::bit_width(palette.size() - 1);
    std::size_t cell = 0;
    for (u64 word : words) {
        for (std::size_t left = 64 / bits; left > 0 && cell < indices.size(); --left, word >>= bits) {
            const u64 index = word & ((u64{1} << bits) - 1);
            indices[cell++] = index < palette.size() ? static_cast<u16>(index) : 0;
        }
    }
    return indices;
}

Header readColumns(ByteView file, Layout layout, const ColumnVisitor& visit) {
    Payload in(file);
    Header header{{in.read<i32>(), in.read<i32>()}};
    header.range.check(ErrorCode::Malformed);
    header.userData = in.readBlob();
    const u64 count = in.readCount("columns", kMaxColumns);
    for (u64 i = 0; i < count; ++i) {
        Column column;
        try {
            column = readColumn(in, header.range, layout);
        } catch (const StoreError& error) {
            throw error.at(fmt::format("column {} of {}", i + 1, count));
        }
        visit(header, column);
    }
    if (!in.isAtEnd())
        fail(ErrorCode::Malformed, "bytes follow the last column");
    return header;
}

Layout detectLayout(ByteView file, std::optional<Layout> forced) {
    const Layout first = forced.value_or(Layout::Current);
    try {
        validate(file, first);
        return first;
    } catch (const StoreError&) {
        if (forced || !fits(file, Layout::Legacy))
            throw;
        return Layout::Legacy;
    }
}

World decodeWorld(ByteView file, std::optional<Layout> forced) {
    std::map<ColumnPos, Column> columns;
    const auto keep = [&](const Header&, Column& column) { std::swap(columns[column.pos], column); };
    World world{readColumns(file, detectLayout(file, forced), keep)};
    for (auto& entry : columns)
        world.columns.push_back(std::move(entry.second));
    return world;
}

} // namespace woglac::region::pile
