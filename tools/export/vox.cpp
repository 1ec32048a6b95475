// A MagicaVoxel file, in version 150. Its axes are Woglac's.

#include "compiler/assets/vox.h"

#include "compiler/assets/files.h"
#include "tools/export/formats.h"
#include "tools/export/local_palette.h"
#include "tools/export/outputs.h"

#include <fmt/format.h>

namespace woglac::exporting {
namespace {

constexpr i32 kModelSide = 256, kLongestSide = 2000;
constexpr std::size_t kMostColours = 255;
/// What `include` reads, less room for the rest of the file.
constexpr u64 kMostVoxels = vox::kMaxSceneVoxels - 65536;
/// An index for no layer, and for no node.
constexpr i32 kNone = -1;

void appendChunk(Bytes& out, std::string_view tag, ByteView content) {
    appendBytes(out, bytesOf(tag));
    appendRaw(out, static_cast<u32>(content.size()), u32{0});
    appendBytes(out, content);
}

template <class... Fields>
Bytes packed(const Fields&... fields) {
    Bytes bytes;
    appendRaw(bytes, fields...);
    return bytes;
}

void appendTransform(Bytes& out, i32 node, i32 layer, Int3 translation) {
    // No attributes, the next node as its child, and one frame with one attribute.
    Bytes content = packed(node, 0, node + 1, kNone, layer, 1, 1);
    appendSized(content, bytesOf("_t"));
    appendSized(content, bytesOf(fmt::format("{}", fmt::join(translation, " "))));
    appendChunk(out, "nTRN", content);
}

/// Stands the models on the middle of the editor's floor.
Bytes sceneOf(const Tiling& models, const Box& area) {
    const auto halfOf = [](Int3 size) { return Int3{size[0] / 2, size[1] / 2, size[2] / 2}; };
    const Int3 middle = area.low + Int3{sizeOf(area)[0] / 2, sizeOf(area)[1] / 2, 0};
    const auto count = static_cast<i32>(models.count());
    Bytes scene, group = packed(1, 0, count);
    appendTransform(scene, 0, kNone, {});
    for (i32 model = 0; model < count; ++model)
        appendRaw(group, 2 + 2 * model);
    appendChunk(scene, "nGRP", group);
    for (i32 model = 0; model < count; ++model) {
        appendTransform(scene, 2 + 2 * model, 0, models[model].low + halfOf(sizeOf(models[model])) - middle);
        appendChunk(scene, "nSHP", packed(3 + 2 * model, 0, 1, model, 0));
    }
    return scene;
}

class VoxWriter {
public:
    VoxWriter(Source& source, const std::vector<render::Material>& materials, const std::filesystem::path& path)
        : source_(source), materials_(materials), file_(path), palette_(materials.size()) {
        const Tiling models(source.area(), {kModelSide, kModelSide, kModelSide}, source.area().low);
        Bytes head = packed(std::array{'V', 'O', 'X', ' '}, 150);
        appendChunk(head, "MAIN", {});
        file_.append(head);
        for (u64 model = 0; model < models.count(); ++model)
            writeModel(models[model]);
        if (models.count() > 1)
            file_.append(sceneOf(models, source.area()));
        writeColours();
        file_.overwrite(head.size() - sizeof(u32), packed(static_cast<u32>(file_.size() - head.size())));
        // `include` moves several models so that their voxels start at 0.
        if (models.count() > 1 && !filled_.isEmpty())
            corner_ = source.area().low - filled_.low;
    }

    std::string component(std::string_view quotedName) const {
        std::string text = fmt::format("component piece {{\n\tnode ({}) corner;\n\tcomponent include {} {{\n",
                                       fmt::join(corner_, ", "), quotedName);
        for (int index = 0; const u16 id : palette_.values())
            text += fmt::format("\t\t{} -> block {};\n", ++index, materials_[id].name);
        return text + "\t}\n}\n";
    }

private:
    struct Voxel {
        std::array<u8, 3> offset;
        u16 id;
    };

    void writeModel(const Box& model) {
        Bytes head;
        appendChunk(head, "SIZE", packed(sizeOf(model)));
        appendChunk(head, "XYZI", packed(0));
        file_.append(head);
        const u64 start = file_.size();
        const Tiling parts(model, {2 * kChunkSide, 2 * kChunkSide, kModelSide}, {0, 0, model.low[2]});
        source_.forEachPart(parts, [&](Source::Reader& reader, const Box& part) {
            std::vector<Voxel> voxels;
            Box filled = Box::empty();
            forEachPoint(part, [&](Int3 position) {
                if (const u16 id = reader.blocks.at(position); id >= kFixedUids.size()) {
                    const auto [x, y, z] = position - model.low;
                    voxels.push_back({{static_cast<u8>(x), static_cast<u8>(y), static_cast<u8>(z)}, id});
                    filled = filled.joined({position, position});
                }
            });
            return [this, voxels = std::move(voxels), filled] { writeVoxels(voxels, filled); };
        });
        const auto bytes = static_cast<u32>(file_.size() - start);
        file_.overwrite(start - 3 * sizeof(u32), packed(bytes + 4, 0, bytes / 4));
    }

    void writeVoxels(const std::vector<Voxel>& voxels, const Box& filled) {
        Bytes records;
        for (const Voxel& voxel : voxels)
            appendRaw(records, voxel.offset, static_cast<u8>(palette_.indexOf(voxel.id) + 1));
        if (palette_.values().size() > kMostColours)
            throw std::runtime_error(
                fmt::format("the area has more than {} kinds of block, the limit for a .vox file", kMostColours));
        voxelCount_ += voxels.size();
        if (voxelCount_ > kMostVoxels)
            throw std::runtime_error(
                fmt::format("the area has more than {} blocks besides air, the limit for a .vox file", kMostVoxels));
        filled_ = filled_.joined(filled);
        file_.append(records);
    }

    void writeColours() {
        std::array<render::Colour, kMostColours + 1> colours;
        std::ranges::transform(palette_.values(), colours.begin(), [&](u16 id) { return materials_[id].colour; });
        for (render::Colour& colour : colours)
            colour.alpha = UINT8_MAX;
        Bytes chunk;
        appendChunk(chunk, "RGBA", packed(colours));
        file_.append(chunk);
    }

    Source& source_;
    const std::vector<render::Material>& materials_;
    PlainFile file_;
    LocalPalette palette_;
    u64 voxelCount_ = 0;
    Box filled_ = Box::empty();
    Int3 corner_{};
};

} // namespace

void checkVox(const Box& area) { requireSides(area, kLongestSide, "a .vox file"); }

std::string writeVox(Source& source, const std::vector<render::Material>& materials, const Draft& draft) {
    const std::string name = quotedForSource(draft.name());
    return VoxWriter(source, materials, draft.path()).component(name);
}

} // namespace woglac::exporting
