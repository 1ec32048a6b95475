#pragma once

#include "compiler/ir/types.h"

/// The stated limits that both the compiler and the runtime enforce. `docs/language.md` lists them all.
namespace woglac {

constexpr int kMaxSpawnRadius = 64;
constexpr u64 kMaxBlocksPerStatement = u64{1} << 28;
/// The tiles that one chunk needs through samples of samples. A worker may hold this much beyond the cache.
constexpr u64 kMaxFootprintBytes = u64{256} << 20;
constexpr int kMaxOctaves = 16;

} // namespace woglac
