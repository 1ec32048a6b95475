#pragma once

#include "compiler/support/diagnostics.h"
#include "tools/render/colour.h"

#include <map>

namespace woglac::render {

constexpr std::size_t kMaxPaletteMiB = 16;

/// The colours that an author has chosen, by the name of a block, a biome or any other value.
class Palette {
public:
    Palette() = default;
    /// Reads a file with a name and a colour on each line. Faults become diagnostics.
    Palette(std::string path, const std::shared_ptr<const std::string>& text, Diagnostics& diagnostics);

    /// A block may be listed with or without its `block.`, and for all its states at once.
    std::optional<Colour> find(std::string_view name) const;

    /// One palette may serve many worlds, so only an entry that nearly matches a name left without one is suspect.
    void warnOfMisspellings(const std::vector<std::string>& names, Diagnostics& diagnostics) const;

private:
    struct Entry {
        Colour colour;
        Span span;
    };

    void addLine(std::string_view line, Span span, Diagnostics& diagnostics);

    std::map<std::string, Entry, std::less<>> entries_;
};

} // namespace woglac::render
