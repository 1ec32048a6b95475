#include "runtime/region/bytes.h"

#include <zlib.h>

namespace woglac::region {

void appendVarint(Bytes& out, uint64_t value) {
    for (; value >= 0x80; value >>= 7)
        out.push_back(uint8_t(value | 0x80));
    out.push_back(uint8_t(value));
}

uint32_t checksum(ByteView bytes, uint32_t previous) {
    // Given a null pointer, zlib forgets the running value.
    return bytes.empty() ? previous : uint32_t(crc32_z(previous, bytes.data(), bytes.size()));
}

void ByteReader::expectMagic(std::string_view magic) {
    const auto expected = loadRaw<uint32_t>(bytesOf(magic).data());
    const auto found = read<uint32_t>();
    if (found != expected)
        throw Failure({ErrorCode::BadMagic, fmt::format("the data does not start with '{}'", magic), expected, found});
}

void expectVersion(uint64_t expected, uint64_t found) {
    if (found != expected)
        throw Failure({ErrorCode::UnsupportedVersion,
                       fmt::format("format version {} is not supported (expected {})", found, expected), expected,
                       found});
}

} // namespace woglac::region
