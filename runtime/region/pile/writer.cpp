#include "runtime/region/pile/format.h"

#include <algorithm>

namespace woglac::region::pile {
namespace {

constexpr std::size_t kStreamingPiece = 128 << 10;

void appendCount(Bytes& out, std::size_t count, std::string_view things = "items", std::size_t limit = INT64_MAX) {
    if (count > limit)
        failTooLarge(things, count, limit);
    appendVarint(out, zigzag(static_cast<i64>(count)));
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
    for (const u64 word : cells.words)
        appendBigEndian(out, word);
}

void appendPlaced(Bytes& out, u8 packedXZ, i32 y, std::string_view name) {
    out.push_back(packedXZ);
    appendBigEndian(out, y);
    appendString(out, name);
}

void appendColumn(Bytes& out, const Column& column, Layout layout) {
    const std::size_t start = out.size();
    std::size_t items = column.blockEntities.size() + column.entities.size() + column.ticks.size();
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
    const std::size_t bits = std::bit_width(palette.size() - 1);
    for (std::size_t cell = 0; cell < indices.size();) {
        u64 word = 0;
        for (std::size_t shift = 0; shift + bits <= 64 && cell < indices.size(); shift += bits)
            word |= static_cast<u64>(indices[cell++]) << shift;
        words.push_back(word);
    }
}

Writer::Writer(const Header& header, std::size_t columnCount, EncodeOptions options, ByteSink sink)
    : options_(options), sink_(std::move(sink)), range_(header.range), columnsLeft_(columnCount) {
    range_.check(ErrorCode::InvalidArgument);
    appendBigEndian(payload_, range_.min);
    appendBigEndian(payload_, range_.max);
    appendBlob(payload_, header.userData);
    appendCount(payload_, columnCount, "columns in a Pile file", kMaxColumns);
    // Only zstd's frame has a checksum, so even a small world is compressed.
    if (options_.level != CompressionLevel::None && (options_.streaming || columnCount > 0))
        compressor_.emplace(options_.level);
    if (options_.streaming)
        writeFileHeader(0);
}

void Writer::write(const Column& column) {
    if (columnsLeft_ == 0 || std::ssize(column.sections) != range_.size())
        fail(ErrorCode::InvalidArgument, "column ({}, {}) does not agree with the file's header", column.pos.x,
             column.pos.z);
    --columnsLeft_;
    appendColumn(payload_, column, options_.layout);
    if (options_.streaming && payload_.size() >= kStreamingPiece)
        flush(false);
}

void Writer::finish() {
    if (columnsLeft_ != 0)
        fail(ErrorCode::InvalidArgument, "{} announced columns were not written", columnsLeft_);
    if (!options_.streaming)
        writeFileHeader(payload_.size());
    flush(true);
}

void Writer::writeFileHeader(std::size_t payloadSize) {
    Bytes header{'P', 'i', 'l', 'e', 0, 1, compressor_.has_value()};
    appendCount(header, payloadSize);
    sink_(header);
}

void Writer::flush(bool last) {
    if (compressor_)
        compressor_->write(payload_, last, sink_);
    else
        sink_(payload_);
    payload_.clear();
}

Bytes encodeWorld(const World& world, EncodeOptions options) {
    Bytes file;
    Writer writer(world.header, world.columns.size(), options, [&](ByteView bytes) { appendBytes(file, bytes); });
    for (const Column& column : world.columns)
        writer.write(column);
    writer.finish();
    return file;
}

} // namespace woglac::region::pile
