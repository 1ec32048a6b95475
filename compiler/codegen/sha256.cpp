#include "compiler/codegen/sha256.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/SHA256.h>

namespace woglac::codegen {

std::array<u8, 32> sha256(std::span<const std::string_view> pieces) {
    llvm::SHA256 hash;
    for (const std::string_view piece : pieces)
        hash.update(llvm::StringRef(piece));
    return hash.final();
}

} // namespace woglac::codegen
