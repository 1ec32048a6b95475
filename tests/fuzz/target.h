#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace woglac {
class Diagnostics;
}

/// One entry point for each thing that Woglac parses. libFuzzer drives them, and an ordinary test replays their seeds.
namespace woglac::fuzz {

using Inputs = std::vector<std::string>;

struct Target {
    std::string_view name;
    /// Returns whether the parser accepted the input. It throws, or worse, only if Woglac has a fault.
    bool (*run)(std::string_view input);
    /// Made from the project's own files and encoders.
    Inputs (*seeds)();
    /// If set, takes turns with libFuzzer's mutations, which know only bytes.
    std::string (*mutate)(std::string input, unsigned seed) = nullptr;
};

extern const Target kSource, kEditor, kVox, kPicture, kMapping, kTable, kRequest, kIndex, kRecord, kManifest, kPile;

std::span<const Target* const> allTargets();

/// The target's seeds, and the inputs in `kept/NAME`, each of which once showed a fault.
Inputs corpusOf(const Target& target);

/// Throws `std::logic_error` unless the property holds.
void require(bool holds, std::string_view property);
void requireUtf8(const Diagnostics& diagnostics);

/// The files with this extension, or all, anywhere under a folder of the source tree, in order of their paths.
std::vector<std::filesystem::path> filesUnder(std::string_view folder, std::string_view extension = {});
std::string contentOf(const std::filesystem::path& path);
Inputs contentsOf(const std::vector<std::filesystem::path>& paths);

} // namespace woglac::fuzz
