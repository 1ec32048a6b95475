#include "tools/render/views.h"

namespace woglac::render {
namespace {

/// What is seen of one column from above.
struct Spot {
    static constexpr i32 kNoGround = -1;

    Veil veil;
    i32 height = kNoGround; ///< Above the area's floor.
    u16 first = 0;          ///< The first material that can be seen, or else the last that cannot.
    u16 ground = 0;
};

class Map {
public:
    explicit Map(const Box& area)
        : area_(area), width_(sideOf(area, 0)), depth_(sideOf(area, 1)), spots_(width_ * depth_) {}

    /// Reads a chunk column from the top down, and no further than one can see.
    void scan(engine::Worker& worker, const Scene& scene, std::size_t column) {
        const ChunkGrid grid(area_);
        Cells cells;
        bool isDone = false;
        for (int layer = grid.counts[2] - 1; layer >= 0 && !isDone; --layer) {
            const Int3 origin = grid.origin(column, layer);
            const std::optional<u16> uniform = scene.read(worker, origin, cells);
            if (uniform && !scene.materials[*uniform].colour.isVisible() && layer > 0)
                continue;
            const i32 floor = std::max(origin[2] - area_.low[2], 0);
            isDone = true;
            forEachCell(origin, area_, [&](u32 cell, Int3 offset) {
                Spot& spot = spots_[offset[1] * width_ + offset[0]];
                if (spot.height == Spot::kNoGround)
                    pass(spot, scene, uniform ? *uniform : cells[cell], offset[2]);
                isDone &= offset[2] > floor || spot.height != Spot::kNoGround;
            });
        }
    }

    Drawing draw(const Scene& scene, int scale) const {
        Drawing drawing{Image(width_ * scale, depth_ * scale), std::vector<u64>(scene.materials.size())};
        // Slopes even out over a long step, so a pixel counts for fewer blocks than it covers.
        const float spacing = std::pow(static_cast<float>(scene.lens.step[0]), 0.75f), sunSlope = 1.5f * spacing;
        // For each column of this row and the one before it, the height below which the sun is hidden.
        std::vector<float> shadows(width_ + 1), earlier(shadows);
        for (int y = depth_ - 1; y >= 0; --y) {
            std::swap(shadows, earlier);
            for (int x = 0; x < width_; ++x) {
                const Spot& spot = spots_[y * width_ + x];
                const auto height = static_cast<float>(spot.height);
                const float depthInShadow = std::clamp((earlier[x] - sunSlope - height) / spacing, 0.0f, 2.0f);
                shadows[x + 1] = std::max(earlier[x] - sunSlope, height);

                Light behind = Light::of(kBackground);
                if (spot.height != Spot::kNoGround)
                    behind = Light::of(scene.materials[spot.ground].colour) * lightAt(x, y, spacing, depthInShadow);
                drawing.image.set(x, depth_ - 1 - y, spot.veil.over(behind).rounded(), scale);
                ++drawing.counts[spot.first];
            }
        }
        return drawing;
    }

private:
    static void pass(Spot& spot, const Scene& scene, u16 material, i32 height) {
        const Colour colour = scene.materials[material].colour;
        if (spot.veil.isEmpty())
            spot.first = material;
        if (colour.isVisible() && !colour.isOpaque())
            spot.veil.add(colour);
        if (colour.isOpaque() || spot.veil.hidesAll()) {
            spot.height = height;
            spot.ground = material;
        }
    }

    float lightAt(int x, int y, float spacing, float depthInShadow) const {
        const i32 own = spots_[y * width_ + x].height;
        const auto rise = [&](int dx, int dy) {
            const i32 other =
                spots_[std::clamp(y + dy, 0, depth_ - 1) * width_ + std::clamp(x + dx, 0, width_ - 1)].height;
            return other == Spot::kNoGround ? 0 : std::clamp(static_cast<float>(other - own) / spacing, -6.0f, 6.0f);
        };
        // Looking two blocks away as well keeps gentle slopes from breaking up into bare contour lines.
        float awayFromSun = 0;
        for (int step = 1; step <= 2; ++step)
            awayFromSun +=
                (rise(step, 0) - rise(-step, 0) + rise(0, -step) - rise(0, step)) / static_cast<float>(8 * step);
        const float light = (1 + 0.42f * awayFromSun / (1 + std::abs(awayFromSun))) * (1 - 0.11f * depthInShadow);
        return std::round(light * 32) / 32; // Fewer shades make a far smaller file.
    }

    Box area_;
    int width_, depth_;
    std::vector<Spot> spots_;
};

} // namespace

Drawing drawTop(Crew& crew, const Scene& scene, const Box& area, int scale) {
    Map map(area);
    crew.forEachColumn(ChunkGrid(area),
                       [&](engine::Worker& worker, std::size_t column) { map.scan(worker, scene, column); });
    return map.draw(scene, scale);
}

} // namespace woglac::render
