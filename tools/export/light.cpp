#include "tools/export/light.h"

#include "compiler/support/text.h"

namespace woglac::exporting {

Optics::Optics(const games::State& state)
    : isSunny(state.fact("light") == "sunny"), isClear(isSunny || state.fact("light") == "clear"),
      glow(parseWhole<u8>(state.fact("glow")).value_or(0)) {}

Light::Light(const games::Volume& volume, const std::vector<Optics>& optics)
    : sun_(volume.cells.size(), kOpaque), glow_(sun_) {
    const auto width = static_cast<std::ptrdiff_t>(volume.width), layer = static_cast<std::ptrdiff_t>(volume.layer);
    steps_ = {-1, 1, -width, width, -layer, layer};
    Fronts glowing;
    castSun(volume, optics, glowing);
    flood(glow_, std::move(glowing));
    flood(sun_, edgesOfShade());
}

void Light::castSun(const games::Volume& volume, const std::vector<Optics>& optics, Fronts& glowing) {
    const auto [low, high] = Box{volume.box.low + Int3{1, 1, 1}, volume.box.high - Int3{1, 1, 1}};
    for (i32 z = high[2]; z >= low[2]; --z) {
        for (i32 y = low[1]; y <= high[1]; ++y) {
            const std::size_t start = volume.indexOf({low[0], y, z});
            for (std::size_t index = start; index < start + volume.width - 2; ++index) {
                const Optics node = optics[volume.cells[index]];
                if (node.glow > 0)
                    glowing[node.glow].push_back(index);
                if (!node.isClear)
                    continue;
                sun_[index] = node.isSunny && (z == high[2] || isSunlit(index + volume.layer)) ? kSunlight : 0;
                glow_[index] = node.glow;
            }
        }
    }
}

/// Most sunlit nodes have only sunlit neighbours, so they are found from the shade.
Light::Fronts Light::edgesOfShade() const {
    Fronts fronts;
    for (auto dark = std::ranges::find(sun_, 0); dark != sun_.end(); dark = std::find(dark + 1, sun_.end(), 0))
        for (const std::ptrdiff_t step : steps_)
            if (dark[step] == kSunlight)
                fronts[kSunlight].push_back(dark + step - sun_.begin());
    return fronts;
}

void Light::flood(std::vector<u8>& levels, Fronts fronts) const {
    for (u8 level = kSunlight - 1; level > 0; --level) {
        for (const u32 from : std::exchange(fronts[level + 1], {})) {
            for (const std::ptrdiff_t step : steps_) {
                if (levels[from + step] < level) {
                    levels[from + step] = level;
                    fronts[level].push_back(from + step);
                }
            }
        }
    }
}

} // namespace woglac::exporting
