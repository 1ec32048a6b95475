#pragma once

#include "compiler/support/bytes.h"
#include "runtime/region/error.h"

/// What the store's formats have in common.
namespace woglac::region {

struct ThrowTruncated {
    [[noreturn]] void operator()(u64 wanted, u64 left) const;
};

using StoreReader = ByteReader<ThrowTruncated>;

/// Throws BadMagic unless the next four bytes are these.
void expectMagic(StoreReader& in, std::string_view magic);

/// Throws UnsupportedVersion unless the two are equal.
void expectVersion(u64 expected, u64 found);

template <class Reader>
u64 readVarint(Reader& in) {
    const std::optional<u64> value = tryReadVarint(in);
    if (!value)
        fail(ErrorCode::Malformed, "a variable-length number has more than 64 bits");
    return *value;
}

/// zlib's CRC-32, continuing from `previous`.
u32 checksum(ByteView bytes, u32 previous = 0);

} // namespace woglac::region
