#pragma once

#include "compiler/support/diagnostics.h"

#include <map>

namespace woglac {

constexpr std::size_t kMaxPairFileMiB = 16;

/// A file with a name and a value on each line, such as a palette or a table of a game's names. The name is a block's,
/// with or without its `block.`, or any other. The file may come from any editor or spreadsheet.
class PairFile {
public:
    /// What the values are.
    struct Form {
        std::string_view file, value, example; ///< For messages.
        bool isName;                           ///< A name is one word, and cannot start with `#`.
    };

    static constexpr Form kColours{"palette", "a colour", "block.stone #808080", false};
    static constexpr Form kNames{"table", "the game's name for it", "block.rock minecraft:stone", true};

    struct Pair {
        std::string name; ///< Canonical, and without `block.`.
        std::string value;
        Span nameSpan, valueSpan;
    };

    PairFile() = default;
    /// Faults become diagnostics.
    PairFile(const Form& form, std::string path, const std::shared_ptr<const std::string>& text,
             Diagnostics& diagnostics);

    /// In the order of the lines.
    const std::vector<Pair>& pairs() const { return pairs_; }

    /// The last pair for exactly this name, or else for the block in all its states. Null if there is none.
    const Pair* find(std::string_view name) const;
    /// Whether there is a pair for exactly this name.
    bool has(std::string_view name) const;

    /// One file may serve many worlds, so a pair is suspect only if it nearly matches a name that is left without one.
    void warnOfMisspellings(const std::vector<std::string>& names, Diagnostics& diagnostics) const;

private:
    void addLine(const Form& form, std::string_view line, Span span, Diagnostics& diagnostics);

    std::vector<Pair> pairs_;
    std::map<std::string, std::size_t, std::less<>> indices_;
};

} // namespace woglac
