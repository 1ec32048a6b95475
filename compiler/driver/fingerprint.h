#pragma once

#include "compiler/driver/compilation.h"
#include "compiler/support/sha256.h"

namespace woglac {

/// Raise this in any release that changes a generated value, so that stores can tell the new chunks from the old.
constexpr u32 kGeneratorRevision = 1;

/// Covers all that decides a valid world's chunks, but for the seed and the mapping. Comments, layout, where the files
/// lie and options of speed stay out.
Sha256 digestOf(const Compilation& world);

WorldIdentity identityOf(const Compilation& world);

/// A hash of a file's bytes, for the version that importing it adds.
Sha256 fingerprintOf(std::span<const u8> file);

} // namespace woglac
