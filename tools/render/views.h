#pragma once

#include "tools/render/image.h"
#include "tools/render/scene.h"

/// The three ways to look at a scene. `scale` is the pixels for each block, or for half of one in `drawIso`.
namespace woglac::render {

struct Drawing {
    Image image;
    /// For each material, in how many places of the picture it is the first thing seen.
    std::vector<u64> counts;
};

/// A map with +y up, lit from the upper left. Level ground that lies in no shadow has exactly its material's colour.
Drawing drawTop(Crew& crew, const Scene& scene, const Box& area, int scale);

/// An area that is one block thick along x or y, unlit.
Drawing drawSlice(Crew& crew, const Scene& scene, const Box& area, int scale);

/// From above the corner with the highest x and the lowest y.
Drawing drawIso(Crew& crew, const Scene& scene, const Box& area, int scale);

/// The translucent blocks that a line of sight has passed through.
class Veil {
public:
    /// The first block counts in full and later ones for less, so that shallow water is blue and yet deep water is
    /// bluer. Each is darker than the last.
    void add(Colour colour) {
        const float cover = static_cast<float>(colour.alpha) / 255 * (layers_ == 0 ? 1 : 0.35f);
        light_ = light_ + Light::of(colour) * (clarity_ * cover * std::max(1.1f - 0.05f * layers_, 0.4f));
        clarity_ *= 1 - cover;
        ++layers_;
    }

    bool isEmpty() const { return layers_ == 0; }
    bool hidesAll() const { return clarity_ < 0.02f; }
    Light over(Light behind) const { return light_ + behind * clarity_; }

private:
    Light light_;
    float clarity_ = 1, layers_ = 0;
};

} // namespace woglac::render
