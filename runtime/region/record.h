#pragma once

#include "runtime/region/chunk.h"
#include "runtime/region/compression.h"
#include "runtime/region/palette.h"

#include <optional>

namespace woglac::region {

constexpr std::size_t kRecordHeaderSize = 16;
constexpr std::size_t kMaxRecordSize = kRecordHeaderSize + UINT16_MAX;

/// What a `SYNC` record's CRC covers besides its own bytes, so that a misplaced or misstamped record is noticed.
struct RecordStamp {
    ChunkPos pos;
    u32 version = 0;
};

/// Encodes 1, 256 or 4096 values in reply order.
Bytes encodeRecord(RecordStamp stamp, ValueType type, std::span<const std::byte> values, CompressionLevel level);

/// Decodes to the start of `values` and returns the value count. A record of another type is Malformed.
/// The filter, if any, sees the IDs of a Block record.
std::size_t decodeRecord(ByteView record, RecordStamp stamp, ValueType type, std::span<std::byte> values,
                         const PaletteFilter& filter = {});

/// The record of 4096 equal blocks, as `encodeRecord` would make it.
Bytes encodeUniformRecord(RecordStamp stamp, u16 block);

/// The block of an intact record that `encodeUniformRecord` could have made. Any other is left to `decodeRecord`.
std::optional<u16> decodeUniformRecord(ByteView record, RecordStamp stamp);

/// The same record at another level.
Bytes recompressRecord(ByteView record, RecordStamp stamp, CompressionLevel level);

/// Writes the CRC of a record that has at least its header.
void sealRecord(std::span<u8> record, RecordStamp stamp);

} // namespace woglac::region
