#pragma once

#include "compiler/support/span.h"

#include <stdexcept>

/// The stated limits that more than one stage must know. `docs/language.md` lists them all.
namespace woglac {

constexpr int kMaxSpawnRadius = 64;
constexpr u64 kMaxBlocksPerStatement = u64{1} << 28;
/// The tiles that one chunk needs through samples of samples. A worker may hold this much beyond the cache.
constexpr u64 kMaxFootprintBytes = u64{256} << 20;
constexpr int kMaxOctaves = 16;
/// How far `findZ` and `spawn3D` go along z.
constexpr i32 kMaxSearchSteps = 4096;
/// Of `stepsTo` and `area`.
constexpr i32 kMaxReach = 64;
constexpr i32 kLargestStep = 4096;

/// A program that is small as written, but passes a limit once it is lowered.
struct ProgramTooLarge : std::length_error {
    ProgramTooLarge(const std::string& message, std::string advice, Span place = {})
        : std::length_error(message), hint(std::move(advice)), span(place) {}

    std::string hint;
    Span span;
};

} // namespace woglac
