#include "runtime/region/pile/format.h"

#include <algorithm>

namespace woglac::region::pile {
namespace {

/// A buffered payload of up to this size is never compressed.
constexpr size_t kSmallPayload = 1024;
constexpr size_t kStreamingPiece = 128 << 10;

template <typename T>
void appendBigEndian(Bytes& out, T value) {
    const auto bytes = std::bit_cast<std::array<uint8_t, sizeof(T)>>(value);
    for (size_t i = sizeof(T); i-- > 0;)
        out.push_back(bytes[i]);
}

void appendCount(Bytes& out, size_t count, std::string_view things = "items", size_t limit = INT64_MAX) {
    if (count > limit)
        failTooLarge(things, count, limit);
    appendVarint(out, zigzag(int64_t(count)));
}

void appendString(Bytes& out, std::string_view text) {
    appendCount(out, text.size(), "bytes in a Pile string", kMaxString);
    appendBytes(out, bytesOf(text));
}

void appendBlob(Bytes& out, ByteView blob) {
    appendCount(out, blob.size(), "bytes in a Pile blob", kMaxBlob);
    appendBytes(out, blob);
}

void appendCells(Bytes& out, const Cells& cells) {
    appendCount(out, cells.palette.size(), "entries in a Pile palette", kMaxPalette);
    for (const std::string& name : cells.palette)
        appendString(out, name);
    appendCount(out, cells.words.size());
    for (const uint64_t word : cells.words)
        appendBigEndian(out, word);
}

void appendPlaced(Bytes& out, uint8_t packedXZ, int32_t y, std::string_view name) {
    out.push_back(packedXZ);
    appendBigEndian(out, y);
    appendString(out, name);
}

void appendColumn(Bytes& out, const Column& column, Layout layout) {
    const size_t start = out.size();
    size_t items = column.blockEntities.size() + column.entities.size() + column.ticks.size();
    appendBigEndian(out, column.pos.x);
    appendBigEndian(out, column.pos.z);
    for (const Section& section : column.sections) {
        appendCells(out, section.blocks);
        appendCells(out, section.biomes);
        items += section.blocks.palette.size() + section.biomes.palette.size();
    }
    appendCount(out, column.blockEntities.size());
    for (const BlockEntity& entity : column.blockEntities) {
        appendPlaced(out, entity.packedXZ, entity.y, entity.id);
        appendBlob(out, entity.data);
    }
    appendCount(out, column.entities.size());
    for (const Entity& entity : column.entities) {
        appendString(out, entity.id);
        appendString(out, entity.uuid);
        for (const float value : entity.motion)
            appendBigEndian(out, value);
        appendBlob(out, entity.data);
    }
    appendCount(out, column.ticks.size());
    for (const Tick& tick : column.ticks) {
        appendPlaced(out, tick.packedXZ, tick.y, tick.block);
        appendVarint(out, zigzag(tick.due));
    }
    if (layout == Layout::Legacy)
        appendBlob(out, column.heightmaps);
    appendBlob(out, column.userData);
    checkColumnSize(out.size() - start, items);
}

} // namespace

void Cells::pack(const CellIndices& indices) {
    words.clear();
    if (palette.size() < 2)
        return;
    const size_t bits = std::bit_width(palette.size() - 1);
    for (size_t cell = 0; cell < indices.size();) {
        uint64_t word = 0;
        for (size_t shift = 0; shift + bits <= 64 && cell < indices.size(); shift += bits)
            word |= uint64_t(indices[cell++]) << shift;
        words.push_back(word);
    }
}

Writer::Writer(const Header& header, size_t columnCount, EncodeOptions encodeOptions, ByteSink output)
    : options(encodeOptions), sink(std::move(output)), range(header.range), columnsLeft(columnCount) {
    range.check(ErrorCode::InvalidArgument);
    appendBigEndian(payload, range.min);
    appendBigEndian(payload, range.max);
    appendBlob(payload, header.userData);
    appendCount(payload, columnCount, "columns in a Pile file", kMaxColumns);
    if (options.streaming) {
        if (options.level != CompressionLevel::None)
            compressor.emplace(options.level);
        writeFileHeader(compressor.has_value(), 0);
    }
}

void Writer::write(const Column& column) {
    if (columnsLeft == 0 || std::ssize(column.sections) != range.size())
        fail(ErrorCode::InvalidArgument, "column ({}, {}) does not agree with the file's header", column.pos.x,
             column.pos.z);
    --columnsLeft;
    appendColumn(payload, column, options.layout);
    if (options.streaming && payload.size() >= kStreamingPiece)
        flush(false);
}

void Writer::finish() {
    if (columnsLeft != 0)
        fail(ErrorCode::InvalidArgument, "{} announced columns were not written", columnsLeft);
    if (options.streaming)
        return flush(true);
    Bytes frame;
    const bool compressed = payload.size() > kSmallPayload && appendIfSmaller(frame, payload, options.level);
    writeFileHeader(compressed, payload.size());
    sink(compressed ? frame : payload);
}

void Writer::writeFileHeader(bool compressed, size_t payloadSize) {
    Bytes header{'P', 'i', 'l', 'e', 0, 1, compressed};
    appendCount(header, payloadSize);
    sink(header);
}

void Writer::flush(bool last) {
    if (compressor)
        compressor->write(payload, last, sink);
    else
        sink(payload);
    payload.clear();
}

Result<Bytes> encodeWorld(const World& world, EncodeOptions options) {
    return guarded([&] {
        Bytes file;
        Writer writer(world.header, world.columns.size(), options, [&](ByteView bytes) { appendBytes(file, bytes); });
        for (const Column& column : world.columns)
            writer.write(column);
        writer.finish();
        return file;
    });
}

} // namespace woglac::region::pile
