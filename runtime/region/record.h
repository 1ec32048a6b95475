#pragma once

#include "runtime/region/chunk.h"
#include "runtime/region/compression.h"
#include "runtime/region/palette.h"

#include <optional>

namespace woglac::region {

constexpr size_t kRecordHeaderSize = 16;
constexpr size_t kMaxRecordSize = kRecordHeaderSize + UINT16_MAX;

/// What a `SYNC` record's CRC covers besides its own bytes, so that a misplaced or misstamped record is noticed.
struct RecordPin {
    ChunkPos pos;
    uint32_t version = 0;
};

/// Encodes 1, 256 or 4096 values in reply order.
Result<Bytes> encodeRecord(RecordPin pin, ValueType type, std::span<const std::byte> values, CompressionLevel level);

/// Decodes to the start of `values` and returns the value count. A record of another type is Malformed.
/// The filter, if any, sees the IDs of a Block record.
Result<size_t> decodeRecord(ByteView record, RecordPin pin, ValueType type, std::span<std::byte> values,
                            const PaletteFilter& filter = {});

/// The record of 4096 equal blocks, as `encodeRecord` would make it.
Bytes encodeUniformRecord(RecordPin pin, uint16_t block);

/// The block of an intact record that `encodeUniformRecord` could have made. Any other is left to `decodeRecord`.
std::optional<uint16_t> decodeUniformRecord(ByteView record, RecordPin pin);

/// The same record at another level.
Result<Bytes> recompressRecord(ByteView record, RecordPin pin, CompressionLevel level);

/// Writes the CRC of a record that has at least its header.
void sealRecord(std::span<uint8_t> record, RecordPin pin);

} // namespace woglac::region
