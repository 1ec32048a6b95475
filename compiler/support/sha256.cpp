#include "compiler/support/sha256.h"

#include <sha2.h>

namespace woglac {

Sha256 sha256(std::span<const std::string_view> pieces) {
    SHA2_CTX state;
    SHA256Init(&state);
    for (const std::string_view piece : pieces)
        SHA256Update(&state, reinterpret_cast<const u8*>(piece.data()), piece.size());
    Sha256 digest;
    SHA256Final(digest.data(), &state);
    return digest;
}

} // namespace woglac
