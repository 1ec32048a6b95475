#include "tools/render/palette.h"

#include <fmt/format.h>

namespace woglac::render {

Palette::Palette(std::string path, const std::shared_ptr<const std::string>& text, Diagnostics& diagnostics)
    : file_(PairFile::kColours, std::move(path), text, diagnostics) {
    for (const PairFile::Pair& pair : file_.pairs())
        if (!parseColour(pair.value))
            diagnostics.error(pair.valueSpan, "{:?} is not a colour", pair.value)
                .hint("write #rrggbb, #rrggbbaa, three whole numbers up to 255, or a basic name such as red");
}

std::optional<Colour> Palette::find(std::string_view name) const {
    const PairFile::Pair* pair = file_.find(name);
    return pair == nullptr ? std::nullopt : parseColour(pair->value);
}

} // namespace woglac::render
