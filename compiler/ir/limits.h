#pragma once

#include "compiler/ir/types.h"

/// The stated limits that both the compiler and the runtime enforce. `docs/language.md` lists them all.
namespace woglac {

constexpr int kMaxSpawnRadius = 64;
constexpr u64 kMaxBlocksPerStatement = u64{1} << 28;
constexpr int kMaxOctaves = 16;

} // namespace woglac
