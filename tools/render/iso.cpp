#include "tools/render/views.h"

// Blocks are addressed as (a, b, c) from the area's far bottom corner: a runs with x, b against y, and c up, so all
// three grow towards the eye. Looking along (-1, -1, -1), the edges of all blocks fall on one lattice of triangles,
// and a single ray for each triangle gives the exact picture.
namespace woglac::render {
namespace {

using namespace structures;

/// The area's blocks, in which a chunk of one material takes no room.
class Volume {
public:
    Volume(Crew& crew, const Scene& scene, const Box& area)
        : scene_(scene), grid_(area), size_(sizeOf(area)), inset_(area.low - grid_.first),
          chunks_(grid_.columnCount() * grid_.counts[2]) {
        crew.forEachColumn(grid_, [&](engine::Worker& worker, std::size_t column) {
            Cells cells{};
            for (int layer = 0; layer < grid_.counts[2]; ++layer) {
                Chunk& chunk = chunks_[column * grid_.counts[2] + layer];
                const std::optional<u16> uniform = scene.read(worker, grid_.origin(column, layer), cells);
                chunk.material = uniform.value_or(cells[0]);
                if (!uniform && std::ranges::count(cells, cells[0]) < kChunkCells)
                    chunk.cells = std::make_unique<Cells>(cells);
            }
        });
    }

    Int3 size() const { return size_; }
    bool contains(Int3 block) const {
        const auto isWithin = [&](int axis) { return static_cast<u32>(block[axis]) < static_cast<u32>(size_[axis]); };
        return isWithin(0) && isWithin(1) && isWithin(2);
    }

    u16 at(Int3 block) const {
        const Int3 position = inGrid(block);
        const Chunk& chunk = chunkAt(position);
        return chunk.cells ? (*chunk.cells)[cellOf(position)] : chunk.material;
    }
    bool isSolid(Int3 block) const { return contains(block) && scene_.materials[at(block)].colour.isOpaque(); }

    /// How many whole steps away from the eye are sure to pass through nothing.
    i32 clearSteps(Int3 block) const {
        const Int3 position = inGrid(block);
        const Chunk& chunk = chunkAt(position);
        if (chunk.cells || scene_.materials[chunk.material].colour.isVisible())
            return 0;
        return std::min({position[0] & 15, 15 - (position[1] & 15), position[2] & 15});
    }

private:
    struct Chunk {
        std::unique_ptr<Cells> cells;
        u16 material = 0;
    };

    Int3 inGrid(Int3 block) const { return inset_ + Int3{block[0], size_[1] - 1 - block[1], block[2]}; }
    const Chunk& chunkAt(Int3 p) const {
        return chunks_[((p[1] >> 4) * grid_.counts[0] + (p[0] >> 4)) * grid_.counts[2] + (p[2] >> 4)];
    }

    const Scene& scene_;
    ChunkGrid grid_;
    Int3 size_, inset_;
    std::vector<Chunk> chunks_;
};

/// Towards the sun, which stands to the left of the eye.
constexpr std::array<float, 3> kSun{-0.36f, 0.48f, 0.8f};

/// What one triangle shows.
struct Sight {
    Colour colour = kBackground;
    std::optional<u16> first;
};

/// A line of sight on its way from the eye, block by block. It crosses the faces of the three axes in one cyclic order.
struct Ray {
    Int3 block;
    std::array<int, 3> axes;
    int phase = 0;

    /// That of the face through which it has entered the block.
    int axis() const { return axes[phase]; }

    void advance() {
        phase = (phase + 1) % 3;
        --block[axis()];
    }
};

class Tracer {
public:
    Tracer(const Scene& scene, const Volume& volume) : scene_(scene), volume_(volume) {}

    /// Follows the ray on which a - c lies in [i, i + 1) and b - c in [j, j + 1). `leadingAxis` says which face
    /// follows a top face.
    Sight trace(i32 i, i32 j, int leadingAxis) const {
        const Int3 size = volume_.size();
        const i32 c = std::min({size[2] - 1, size[0] - i, size[1] - j});
        Sight sight;
        Veil veil;
        Light behind = Light::of(kBackground);
        Ray ray{{i + c + 1, j + c + 1, c}, {2, leadingAxis, 1 - leadingAxis}};
        for (; std::ranges::min(ray.block) >= 0 && !veil.hidesAll(); ray.advance()) {
            if (!volume_.contains(ray.block))
                continue;
            ray.block = ray.block - Int3{1, 1, 1} * volume_.clearSteps(ray.block);
            if (!volume_.contains(ray.block))
                break;
            const u16 material = volume_.at(ray.block);
            const Colour colour = scene_.materials[material].colour;
            if (!colour.isVisible())
                continue;
            sight.first = sight.first.value_or(material);
            if (colour.isOpaque()) {
                behind = Light::of(colour) * lightOn(ray.block, ray.axis());
                break;
            }
            veil.add(colour);
        }
        sight.colour = veil.over(behind).rounded();
        return sight;
    }

private:
    float lightOn(Int3 block, int axis) const {
        const Int3 front = block + kIdentity[axis];
        constexpr std::array kOnCut{0.6f, 0.78f, 1.0f};
        if (!volume_.contains(front))
            return kOnCut[axis];

        // The open blocks nearby tell how much sky the face sees, and which way the slope as a whole is turned.
        // Lighting the slope more than the face keeps a hillside from dissolving into stripes.
        Int3 outwards = kIdentity[axis] * 9;
        int open = 0;
        for (int n = 0; n < 27; ++n) {
            const Int3 direction{n % 3 - 1, n / 3 % 3 - 1, n / 9 - 1};
            for (int distance = 1; distance <= 2; ++distance) {
                if (!isSolidNear(block + direction * distance)) {
                    outwards = outwards + direction;
                    ++open;
                }
            }
        }
        const auto [a, b, c] = std::array{1.0f * outwards[0], 1.0f * outwards[1], 1.0f * outwards[2]};
        const float facing = (a * kSun[0] + b * kSun[1] + c * kSun[2]) / std::max(std::hypot(a, b, c), 1.0f);
        const float sky = (axis == 2 ? 0.66f : 0.58f) * std::min(0.55f + static_cast<float>(open) / 40, 1.08f);
        const float sun = seesSun(front) ? 0.44f * std::max(facing, 0.0f) : 0;
        return std::round((sky + sun) * (isIndoors(front) ? 0.6f : 1) * 24) / 24; // Fewer shades, a smaller file.
    }

    /// Takes the ground to go on beyond the area, or its edges would shine.
    bool isSolidNear(Int3 block) const {
        for (int axis = 0; axis < 2; ++axis)
            block[axis] = std::clamp(block[axis], 0, volume_.size()[axis] - 1);
        return block[2] < 0 || volume_.isSolid(block);
    }

    bool seesSun(Int3 from) const {
        constexpr int kLongestShadow = 96;
        for (int step = 1; step <= kLongestShadow; ++step) {
            const auto along = [&](int axis) {
                return static_cast<i32>(kSun[axis] / kSun[2] * static_cast<float>(step) +
                                        std::copysign(0.5f, kSun[axis]));
            };
            const Int3 block = from + Int3{along(0), along(1), step};
            if (!volume_.contains(block))
                break;
            if (volume_.isSolid(block))
                return false;
        }
        return true;
    }

    bool isIndoors(Int3 block) const {
        constexpr int kHighestCeiling = 32, kThinnestRoof = 3;
        int roof = 0;
        for (int step = 0; step < kHighestCeiling && roof < kThinnestRoof; ++step, ++block[2])
            roof += volume_.isSolid(block) && scene_.materials[volume_.at(block)].form != Form::Foliage;
        return roof == kThinnestRoof;
    }

    const Scene& scene_;
    const Volume& volume_;
};

} // namespace

Drawing drawIso(Crew& crew, const Scene& scene, const Box& area, int scale) {
    const Volume volume(crew, scene, area);
    const Tracer tracer(scene, volume);
    const Int3 size = volume.size();
    const i32 height = size[2], columns = size[0] + height, rows = size[1] + height;
    std::vector<std::array<Sight, 2>> sights(static_cast<std::size_t>(columns) * rows);
    crew.forEach(rows, [&](engine::Worker&, u64 row) {
        const i32 j = static_cast<i32>(row) - height;
        for (i32 i = -height; i < size[0]; ++i)
            sights[row * columns + i + height] = {tracer.trace(i, j, 0), tracer.trace(i, j, 1)};
    });

    Drawing drawing{Image((size[0] + size[1]) * scale, ((size[0] + size[1]) * scale + 1) / 2 + height * scale),
                    std::vector<u64>(scene.materials.size())};
    // a - c and b - c at a pixel's centre, from their lowest, in units that make them whole numbers.
    const int unit = 4 * scale;
    for (int y = 0; y < drawing.image.height(); ++y) {
        for (int x = 0; x < drawing.image.width(); ++x) {
            const int across = 2 * (x - size[1] * scale) + 1, p = 4 * y + 2 + across, q = 4 * y + 2 - across;
            if (p < 0 || q < 0 || p / unit >= columns || q / unit >= rows)
                continue;
            const Sight& sight = sights[q / unit * columns + p / unit][p % unit > q % unit];
            drawing.image.set(x, y, sight.colour);
            if (sight.first)
                ++drawing.counts[*sight.first];
        }
    }
    return drawing;
}

} // namespace woglac::render
