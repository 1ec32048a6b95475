#pragma once

#include "compiler/support/pair_file.h"
#include "tools/render/colour.h"

namespace woglac::render {

/// The colours that an author has chosen, by the name of a block, a biome or any other value.
class Palette {
public:
    Palette() = default;
    /// Reads a file with a name and a colour on each line. Faults become diagnostics.
    Palette(std::string path, const std::shared_ptr<const std::string>& text, Diagnostics& diagnostics);

    /// A block may be listed with or without its `block.`, and for all its states at once.
    std::optional<Colour> find(std::string_view name) const;

    const PairFile& file() const { return file_; }

private:
    PairFile file_;
};

} // namespace woglac::render
