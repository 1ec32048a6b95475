#include "runtime/region/pile/format.h"

#include <algorithm>
#include <map>

namespace woglac::region::pile {
namespace {

constexpr int16_t kFormatVersion = 1;

/// The payload of a file, decompressed as far as it has been read. Containers grow as their content arrives, so a
/// false count costs no memory.
class Payload {
public:
    explicit Payload(ByteView file) {
        ByteReader in(file);
        in.expectMagic("Pile");
        if (const auto version = int16_t(__builtin_bswap16(in.read<uint16_t>())); version > kFormatVersion)
            expectVersion(kFormatVersion, version);
        const auto compression = in.read<uint8_t>();
        if (compression > 1)
            fail(ErrorCode::Malformed, "unknown compression {}", compression);
        // The size field is 0 in streamed files, so it is never relied on.
        readVarint(in);
        if (compression)
            decompressor.emplace(in.rest());
        else
            piece = in.rest();
    }

    void startColumn() { columnBytes = columnItems = 0; }
    void checkColumn() const { checkColumnSize(columnBytes, columnItems); }

    bool atEnd() {
        if (piece.empty() && decompressor)
            piece = decompressor->next();
        return piece.empty();
    }

    /// Fixed-size numbers are big-endian.
    template <typename T>
    T read() {
        std::array<uint8_t, sizeof(T)> bytes;
        for (size_t i = sizeof(T); i-- > 0;)
            bytes[i] = takeUpTo(1)[0];
        return std::bit_cast<T>(bytes);
    }

    int64_t readVar() { return unzigzag(readVarint(*this)); }
    std::string readString() { return readBytes<std::string>("bytes in a string", kMaxString); }
    Bytes readBlob() { return readBytes<Bytes>("bytes in a blob", kMaxBlob); }

    uint64_t readCount(std::string_view things, uint64_t limit) {
        const int64_t count = readVar();
        if (count < 0 || uint64_t(count) > limit)
            fail(ErrorCode::Malformed, "there cannot be {} {}{}", count, things,
                 count < 0 ? "" : fmt::format(" (the limit is {})", limit));
        return count;
    }

    template <typename ReadItem>
    auto readList(std::string_view things, const ReadItem& readItem, uint64_t limit = INT64_MAX) {
        std::vector<decltype(readItem())> items;
        for (uint64_t left = readCount(things, limit); left > 0; --left) {
            items.push_back(readItem());
            columnItems += !std::is_integral_v<decltype(readItem())>;
            checkColumn();
        }
        return items;
    }

private:
    ByteView takeUpTo(size_t size) {
        if (atEnd())
            fail(ErrorCode::Truncated, "the payload ends early");
        const ByteView taken = piece.first(std::min(size, piece.size()));
        piece = piece.subspan(taken.size());
        columnBytes += taken.size();
        return taken;
    }

    template <typename Container>
    Container readBytes(std::string_view things, uint64_t limit) {
        Container bytes;
        for (const uint64_t size = readCount(things, limit); bytes.size() < size;) {
            const ByteView part = takeUpTo(size - bytes.size());
            bytes.insert(bytes.end(), part.begin(), part.end());
        }
        return bytes;
    }

    std::optional<StreamDecompressor> decompressor;
    ByteView piece;
    uint64_t columnBytes = 0, columnItems = 0;
};

// The fields of a braced list are evaluated in order, which here is the order of the file.

Cells readCells(Payload& in) {
    const auto readName = [&] { return in.readString(); };
    return {in.readList("palette entries", readName, kMaxPalette),
            in.readList("words", [&] { return in.read<uint64_t>(); })};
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
    Column column{{in.read<int32_t>(), in.read<int32_t>()}};
    for (int64_t i = 0; i < range.size(); ++i)
        column.sections.push_back({readCells(in), readCells(in)});
    column.blockEntities = in.readList("block entities", [&] {
        return BlockEntity{in.read<uint8_t>(), in.read<int32_t>(), in.readString(), in.readBlob()};
    });
    column.entities = in.readList("entities", [&] { return readEntity(in); });
    column.ticks = in.readList(
        "ticks", [&] { return Tick{in.read<uint8_t>(), in.read<int32_t>(), in.readString(), in.readVar()}; });
    if (layout == Layout::Legacy)
        column.heightmaps = in.readBlob();
    column.userData = in.readBlob();
    in.checkColumn();
    return column;
}

} // namespace

void checkColumnSize(uint64_t plainBytes, uint64_t items) {
    if (plainBytes > kMaxColumnBytes)
        failTooLarge("bytes in a Pile column", plainBytes, kMaxColumnBytes);
    if (items > kMaxColumnItems)
        failTooLarge("palette entries, block entities, entities and ticks in a Pile column", items, kMaxColumnItems);
}

void SectionRange::check(ErrorCode code) const {
    if (size() < 0 || size() > int64_t(kMaxSections))
        fail(code, "the sections {}..{} are not a range of 0 to {} sections", min, max, kMaxSections);
}

CellIndices Cells::unpack() const {
    CellIndices indices{};
    if (palette.size() < 2)
        return indices;
    const size_t bits = std::bit_width(palette.size() - 1);
    size_t cell = 0;
    for (uint64_t word : words) {
        for (size_t left = 64 / bits; left > 0 && cell < indices.size(); --left, word >>= bits) {
            const uint64_t index = word & ((uint64_t(1) << bits) - 1);
            indices[cell++] = index < palette.size() ? uint16_t(index) : 0;
        }
    }
    return indices;
}

Result<Header> readColumns(ByteView file, Layout layout, const ColumnVisitor& visit) {
    return guarded([&] {
        Payload in(file);
        Header header{{in.read<int32_t>(), in.read<int32_t>()}};
        header.range.check(ErrorCode::Malformed);
        header.userData = in.readBlob();
        const uint64_t count = in.readCount("columns", kMaxColumns);
        for (uint64_t i = 0; i < count; ++i) {
            Result<Column> read = guarded([&] { return readColumn(in, header.range, layout); });
            if (!read.ok())
                throw Failure(read.error().at(fmt::format("column {} of {}", i + 1, count)));
            Column column = std::move(read).value();
            visit(header, column);
        }
        if (!in.atEnd())
            fail(ErrorCode::Malformed, "bytes follow the last column");
        return header;
    });
}

Result<Layout> detectLayout(ByteView file, std::optional<Layout> forced) {
    const auto validate = [&](Layout layout) { return readColumns(file, layout, [](const Header&, Column&) {}); };
    const Layout first = forced.value_or(Layout::Current);
    const Result<Header> attempt = validate(first);
    if (attempt.ok())
        return first;
    if (!forced && validate(Layout::Legacy).ok())
        return Layout::Legacy;
    return attempt.error();
}

Result<World> decodeWorld(ByteView file, std::optional<Layout> forced) {
    return guarded([&] {
        std::map<ColumnPos, Column> columns;
        const auto keep = [&](const Header&, Column& column) { std::swap(columns[column.pos], column); };
        World world{readColumns(file, detectLayout(file, forced).value(), keep).value()};
        for (auto& entry : columns)
            world.columns.push_back(std::move(entry.second));
        return world;
    });
}

} // namespace woglac::region::pile
