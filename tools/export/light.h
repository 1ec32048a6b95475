#pragma once

#include "tools/games/game.h"
#include "tools/games/volume.h"

namespace woglac::exporting {

/// What a node does with light.
struct Optics {
    explicit Optics(const games::State& state);

    bool isSunny; ///< Sunlight falls through it at full strength.
    bool isClear;
    u8 glow;
};

/// The light of a volume under an open sky, as Luanti would compute it. The server never lights what is stored.
class Light {
public:
    /// How far from the volume's sides the light is right.
    static constexpr i32 kReach = 15;

    /// `optics` are by state. The volume's outermost nodes get no light.
    Light(const games::Volume& volume, const std::vector<Optics>& optics);

    bool isSunlit(std::size_t index) const { return sun_[index] == kSunlight; }

    /// The day's light, and the night's in the upper half.
    u8 param1(std::size_t index) const {
        return sun_[index] == kOpaque ? 0 : std::max(sun_[index], glow_[index]) | glow_[index] << 4;
    }

private:
    static constexpr u8 kSunlight = 15, kOpaque = 0xff;

    /// The nodes that have each level, and have yet to pass it on.
    using Fronts = std::array<std::vector<u32>, kSunlight + 1>;

    void castSun(const games::Volume& volume, const std::vector<Optics>& optics, Fronts& glowing);
    Fronts edgesOfShade() const;
    void flood(std::vector<u8>& levels, Fronts fronts) const;

    std::array<std::ptrdiff_t, 6> steps_;
    std::vector<u8> sun_, glow_;
};

} // namespace woglac::exporting
