#pragma once

#include "runtime/region/manifest.h"
#include "tools/world/world.h"

namespace woglac {

/// Raise this in any release that changes a generated value, so that stores can tell the new chunks from the old.
constexpr u32 kGeneratorRevision = 1;

/// A hash of all that decides a valid world's chunks. Where its files lie, and every option of speed, stay out.
region::Fingerprint fingerprintOf(const World& world);

/// A hash of a file's bytes, for the version that importing it adds.
region::Fingerprint fingerprintOf(region::ByteView file);

} // namespace woglac
