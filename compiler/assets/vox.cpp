#include "compiler/assets/vox.h"

#include "compiler/support/bytes.h"
#include "compiler/support/stack.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <limits>
#include <map>
#include <numeric>
#include <set>
#include <span>
#include <utility>

namespace woglac::vox {
namespace {

using Dictionary = std::map<std::string_view, std::string_view>;
using Vector = std::array<i64, 3>;

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
    throw FormatError(fmt::format(format, std::forward<Args>(args)...));
}

struct CutShort {
    std::string_view what; ///< Names the bytes that are being read.

    [[noreturn]] void operator()(u64 wanted, u64 left) const {
        fail("{} is cut short: {} more bytes were announced, and {} are left", what, wanted, left);
    }
};

using Reader = ByteReader<CutShort>;

Dictionary readDictionary(Reader& in) {
    Dictionary entries;
    for (u32 count = in.read<u32>(); count > 0; --count) {
        const std::string_view key = textOf(in.takeSized());
        entries[key] = textOf(in.takeSized());
    }
    return entries;
}

struct Chunk {
    std::string_view tag;
    ByteView content;
    ByteView children;
};

Chunk takeChunk(Reader& in) {
    const std::string_view tag = textOf(in.take(4));
    const u32 contentBytes = in.read<u32>();
    const u32 childBytes = in.read<u32>();
    return {tag, in.take(contentBytes), in.take(childBytes)};
}

struct Model {
    Vector size;
    ByteView records; ///< x, y, z and palette index, a byte each.

    template <class Visit>
    void forEachVoxel(Visit visit) const {
        for (std::size_t at = 0; at < records.size(); at += 4)
            visit(Int3{records[at], records[at + 1], records[at + 2]}, records[at + 3]);
    }
};

/// `R·p + t`, for a signed permutation matrix `R`.
struct Transform {
    std::array<int, 3> column{0, 1, 2}; ///< Of each row's non-zero entry.
    std::array<int, 3> sign{1, 1, 1};
    Vector translation{};

    Vector rotate(const Vector& p) const {
        return {sign[0] * p[column[0]], sign[1] * p[column[1]], sign[2] * p[column[2]]};
    }

    Transform after(const Transform& inner) const {
        Transform result{.translation = rotate(inner.translation)};
        for (int row = 0; row < 3; ++row) {
            result.column[row] = inner.column[column[row]];
            result.sign[row] = sign[row] * inner.sign[column[row]];
            result.translation[row] += translation[row];
        }
        return result;
    }
};

template <std::size_t N>
std::array<i32, N> parseIntegers(std::string_view key, std::string_view text) {
    std::array<i32, N> values{};
    const auto skipSpaces = [&] { text.remove_prefix(std::min(text.find_first_not_of(' '), text.size())); };
    bool isValid = true;
    for (i32& value : values) {
        skipSpaces();
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
        isValid &= error == std::errc{};
        text.remove_prefix(end - text.data());
    }
    skipSpaces();
    if (!isValid || !text.empty())
        fail("a transform's {} is malformed", key);
    return values;
}

Transform parseFrame(const Dictionary& frame) {
    Transform transform;
    if (frame.contains("_t"))
        std::ranges::copy(parseIntegers<3>("_t", frame.at("_t")), transform.translation.begin());
    if (frame.contains("_r")) {
        const i32 bits = parseIntegers<1>("_r", frame.at("_r"))[0];
        const int first = bits & 3;
        const int second = bits >> 2 & 3;
        if (bits < 0 || bits > 255 || first == 3 || second == 3 || first == second)
            fail("a transform's _r, {}, is no rotation", bits);
        transform.column = {first, second, 3 - first - second};
        for (int row = 0; row < 3; ++row)
            transform.sign[row] = bits >> (4 + row) & 1 ? -1 : 1;
    }
    return transform;
}

bool isHidden(const Dictionary& attributes) {
    return attributes.contains("_hidden") && attributes.at("_hidden") == "1";
}

class SceneGraph {
public:
    SceneGraph(std::span<const Chunk> chunks, std::span<const Model> models) : models_(models) {
        for (const Chunk& chunk : chunks)
            add(chunk);
    }

    bool isEmpty() const { return nodes_.empty(); }

    /// How many times it shows a model.
    u64 instances() {
        weigh(0);
        return nodes_.at(0).instances;
    }

    Voxels flatten(bool earlierWins) {
        placed_.reserve(weigh(0));
        place(0, {});
        hideCoveredVoxels(earlierWins);

        Vector lowest;
        lowest.fill(std::numeric_limits<i64>::max());
        for (const Placed& voxel : placed_)
            for (int axis = 0; axis < 3; ++axis)
                lowest[axis] = std::min<i64>(lowest[axis], voxel.position[axis]);
        Voxels voxels;
        for (const auto& [position, order, index] : placed_)
            voxels[index].push_back(
                {narrow(position[0] - lowest[0]), narrow(position[1] - lowest[1]), narrow(position[2] - lowest[2])});
        return voxels;
    }

private:
    /// A transform, a group or a shape.
    struct Node {
        Transform transform;
        std::vector<u32> children;
        const Model* model = nullptr;
        std::optional<u32> layer;
        bool isHidden = false;
        bool isEntered = false;
        u64 weight = 0; ///< The voxels and nodes that one visit reaches, once known.
        u64 instances = 0;
    };

    struct Placed {
        Int3 position;
        u32 order;
        u8 index;
    };

    void add(const Chunk& chunk) {
        Reader in(chunk.content, {"a chunk of the scene graph"});
        const u32 id = in.read<u32>();
        const Dictionary attributes = readDictionary(in);
        if (chunk.tag == "LAYR") {
            if (isHidden(attributes))
                hiddenLayers_.insert(id);
            return;
        }
        Node& node = nodes_[id] = {};
        if (chunk.tag == "nTRN") {
            node.isHidden = isHidden(attributes);
            node.children = {in.read<u32>()};
            in.read<u32>(); // Reserved.
            node.layer = in.read<u32>();
            if (in.read<u32>() > 0)
                node.transform = parseFrame(readDictionary(in));
        } else if (chunk.tag == "nGRP") {
            for (u32 count = in.read<u32>(); count > 0; --count)
                node.children.push_back(in.read<u32>());
        } else if (in.read<u32>() > 0) {
            const u32 model = in.read<u32>();
            if (model >= models_.size())
                fail("node {} shows model {}, but there are only {}", id, model, models_.size());
            node.model = &models_[model];
        }
    }

    bool isVisible(const Node& node) const {
        return !node.isHidden && !(node.layer && hiddenLayers_.contains(*node.layer));
    }

    /// Checks the graph in time linear in its size, before any voxel is placed.
    u64 weigh(u32 id) {
        if (!nodes_.contains(id))
            fail("the scene graph lacks node {}", id);
        Node& node = nodes_.at(id);
        if (node.weight > 0)
            return node.weight;
        if (std::exchange(node.isEntered, true))
            fail("node {} of the scene graph contains itself", id);
        u64 weight = 1 + (node.model ? node.model->records.size() / 4 : 0);
        node.instances = node.model ? 1 : 0;
        for (u32 child : isVisible(node) ? node.children : std::vector<u32>()) {
            weight += withStack([&] { return weigh(child); });
            node.instances += nodes_.at(child).instances;
        }
        if (weight > kMaxSceneVoxels)
            fail("its scene has more than the limit of 2^26 ({}) voxels", kMaxSceneVoxels);
        return node.weight = weight;
    }

    void place(u32 id, const Transform& outer) {
        const Node& node = nodes_.at(id);
        if (!isVisible(node))
            return;
        const Transform transform = outer.after(node.transform);
        for (u32 child : node.children)
            withStack([&] { place(child, transform); });
        if (node.model)
            node.model->forEachVoxel([&](Int3 voxel, u8 index) {
                // A voxel's centre lies on halves, so it is turned at twice its size.
                Vector doubled;
                for (int axis = 0; axis < 3; ++axis)
                    doubled[axis] = 2 * (voxel[axis] - node.model->size[axis] / 2) + 1;
                doubled = transform.rotate(doubled);
                for (int axis = 0; axis < 3; ++axis)
                    voxel[axis] = narrow((doubled[axis] >> 1) + transform.translation[axis]);
                placed_.push_back({voxel, static_cast<u32>(placed_.size()), index});
            });
    }

    /// Keeps one of the voxels at each position.
    void hideCoveredVoxels(bool earlierWins) {
        std::ranges::sort(placed_, {}, [=](const Placed& voxel) {
            return std::pair(voxel.position, earlierWins ? voxel.order : ~voxel.order);
        });
        placed_.erase(std::ranges::unique(placed_, {}, &Placed::position).begin(), placed_.end());
        std::ranges::sort(placed_, {}, &Placed::order);
    }

    static i32 narrow(i64 coordinate) {
        if (!std::in_range<i32>(coordinate))
            fail("its scene reaches beyond 32-bit coordinates");
        return static_cast<i32>(coordinate);
    }

    std::span<const Model> models_;
    std::map<u32, Node> nodes_;
    std::set<u32> hiddenLayers_;
    std::vector<Placed> placed_;
};

/// The chunks of a file that matter here.
struct Contents {
    explicit Contents(std::string_view bytes) {
        if (!bytes.starts_with("VOX "))
            fail("it does not start with 'VOX ', as a MagicaVoxel file does");
        Reader file(bytesOf(bytes.substr(4)), {"the file"});
        version = file.read<u32>();
        if (version != 150 && version != 200)
            fail("its version is {}, and only 150 and 200 are known", version);
        const Chunk main = takeChunk(file);
        if (main.tag != "MAIN")
            fail("its first chunk is not MAIN");
        for (Reader chunks(main.children, {"a chunk"}); !chunks.isAtEnd();)
            add(takeChunk(chunks));
        if (models.empty())
            fail("it holds no model");
    }

    void add(const Chunk& chunk) {
        if (chunk.tag == "SIZE") {
            Reader content(chunk.content, {"a SIZE chunk"});
            size = {content.read<u32>(), content.read<u32>(), content.read<u32>()};
        } else if (chunk.tag == "XYZI") {
            if (!size)
                fail("an XYZI chunk comes before any SIZE chunk");
            Reader content(chunk.content, {"an XYZI chunk"});
            models.push_back({*size, content.takeTable(4)});
        } else if (chunk.tag == "nTRN" || chunk.tag == "nGRP" || chunk.tag == "nSHP" || chunk.tag == "LAYR") {
            scene.push_back(chunk);
        } else if (chunk.tag == "IMAP") {
            order = chunk.content;
        } else if (chunk.tag == "RGBA") {
            colours = chunk.content;
        }
    }

    /// For each stored index, the one that an edition knows it by.
    std::array<u8, 256> indices(u32 edition) const {
        std::array<u8, 256> shown;
        std::iota(shown.begin(), shown.end(), 0);
        if (edition == 1 || !order)
            return shown;
        const ByteView stored = Reader(*order, {"the IMAP chunk"}).take(256);
        for (std::size_t swatch = stored.size(); swatch-- > 0;)
            shown[stored[swatch]] = static_cast<u8>(swatch + 1);
        return shown;
    }

    u32 version = 0;
    std::optional<Vector> size; ///< The latest.
    std::vector<Model> models;
    std::vector<Chunk> scene;
    std::optional<ByteView> order, colours;
};

Voxels storedVoxels(const Contents& file, u32 edition) {
    if (file.models.size() > 1 || edition > 1) {
        SceneGraph graph(file.scene, file.models);
        if (!graph.isEmpty() && (file.models.size() > 1 || graph.instances() != 1))
            return graph.flatten(edition > 1 && file.version == 200);
    }
    Voxels voxels;
    file.models.front().forEachVoxel([&](Int3 voxel, u8 index) { voxels[index].push_back(voxel); });
    return voxels;
}

/// The editor's own palette: a cube of six levels without its black, and then ramps of red, green, blue and grey.
u32 defaultColour(u32 index) {
    constexpr std::array<u32, 10> kLevels{0xee, 0xdd, 0xbb, 0xaa, 0x88, 0x77, 0x55, 0x44, 0x22, 0x11};
    constexpr std::array<u32, 4> kRamps{0x010000, 0x000100, 0x000001, 0x010101};
    if (index >= 216)
        return kLevels[(index - 216) % 10] * kRamps[(index - 216) / 10];
    const u32 rest = (216 - index) % 216;
    return (rest / 36 << 16 | rest / 6 % 6 << 8 | rest % 6) * 0x33;
}

} // namespace

Voxels read(std::string_view bytes, u32 edition) {
    const Contents file(bytes);
    Voxels stored = storedVoxels(file, edition), voxels;
    for (u32 index = 0; const u8 shown : file.indices(edition)) {
        const std::vector<Int3> moved = std::move(stored[index++]);
        voxels[shown].insert(voxels[shown].end(), moved.begin(), moved.end());
    }
    return voxels;
}

std::array<u32, 256> readColours(std::string_view bytes, u32 edition) {
    const Contents file(bytes);
    const ByteView table = file.colours ? Reader(*file.colours, {"the RGBA chunk"}).take(1024) : ByteView();
    std::array<u32, 256> colours{};
    for (u32 stored = 0; const u8 shown : file.indices(edition)) {
        const u32 at = 4 * ((stored + 255) % 256);
        colours[shown] = table.empty() ? defaultColour(stored) : table[at] << 16 | table[at + 1] << 8 | table[at + 2];
        ++stored;
    }
    return colours;
}

} // namespace woglac::vox
