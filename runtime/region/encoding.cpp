#include "runtime/region/encoding.h"

#include <zlib.h>

namespace woglac::region {

void ThrowTruncated::operator()(u64, u64) const { fail(ErrorCode::Truncated, "the data ends early"); }

void expectMagic(StoreReader& in, std::string_view magic) {
    const auto expected = loadRaw<u32>(bytesOf(magic).data());
    const auto found = in.read<u32>();
    if (found != expected)
        throw StoreError(ErrorCode::BadMagic, fmt::format("the data does not start with '{}'", magic), expected, found);
}

void expectVersion(u64 expected, u64 found) {
    if (found != expected)
        throw StoreError(ErrorCode::UnsupportedVersion,
                         fmt::format("format version {} is not supported (expected {})", found, expected), expected,
                         found);
}

u32 checksum(ByteView bytes, u32 previous) {
    // Given a null pointer, zlib forgets the running value.
    return bytes.empty() ? previous : static_cast<u32>(crc32_z(previous, bytes.data(), bytes.size()));
}

} // namespace woglac::region
