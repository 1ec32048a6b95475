#include "tools/export/map_block.h"

#include "compiler/support/text.h"

#include <zstd.h>

namespace woglac::exporting {
namespace {

constexpr u8 kVersion = 29;
constexpr u8 kIsUnderground = 1, kDayAndNightDiffer = 2;

void appendShortString(Bytes& out, std::string_view text) {
    appendBigEndian(out, static_cast<u16>(text.size()));
    appendBytes(out, bytesOf(text));
}

/// The server does not construct stored nodes, so a chest without this would have no slots.
void appendEmptyChest(Bytes& out, u16 index) {
    constexpr std::string_view kLabel = "Chest";
    constexpr int kSlots = 32;
    appendBigEndian(out, index);
    appendBigEndian<u32>(out, 1);
    appendShortString(out, "infotext");
    appendBigEndian<u32>(out, kLabel.size());
    appendBytes(out, bytesOf(kLabel));
    out.push_back(0); // Not private.
    appendBytes(out, bytesOf(fmt::format("List main {}\nWidth 0\n", kSlots)));
    for (int slot = 0; slot < kSlots; ++slot)
        appendBytes(out, bytesOf("Empty\n"));
    appendBytes(out, bytesOf("EndInventoryList\nEndInventory\n"));
}

void appendMetadata(Bytes& out, const std::vector<u16>& chests) {
    out.push_back(chests.empty() ? 0 : 2);
    if (!chests.empty())
        appendBigEndian(out, static_cast<u16>(chests.size()));
    for (const u16 index : chests)
        appendEmptyChest(out, index);
}

} // namespace

Nodes::Nodes(const std::vector<games::State>& states) {
    std::map<std::string_view, u16> indices;
    for (const games::State& state : states) {
        const auto [entry, isNew] = indices.emplace(state.name, names.size());
        if (isNew)
            names.emplace_back(state.name);
        const auto param2 = state.properties.find("param2");
        nodes.push_back({entry->second,
                         parseWhole<u8>(param2 == state.properties.end() ? "" : param2->second).value_or(0),
                         state.fact("holds") == "chest"});
        optics.emplace_back(state);
    }
}

MapBlockEncoder::MapBlockEncoder(const Nodes& nodes)
    : nodes_(nodes), palette_(nodes.names.size()), compressor_(ZSTD_createCCtx()) {
    if (!compressor_)
        throw std::bad_alloc();
}

Bytes MapBlockEncoder::encode(const games::Volume& volume, const Light& light, Int3 origin) {
    std::array<u8, 2 * std::size_t{kChunkCells}> contents;
    std::array<u8, kChunkCells> param1, param2;
    std::vector<u16> chests;
    bool hasSun = false;
    palette_.clear();
    // Luanti's order is X, Y, Z, which are our x, z, y.
    for (i32 row = 0; row < kChunkSide * kChunkSide; ++row) {
        const std::size_t start = volume.indexOf(origin + Int3{0, row / kChunkSide, row % kChunkSide});
        for (std::size_t x = 0; x < kChunkSide; ++x) {
            const std::size_t cell = row * std::size_t{kChunkSide} + x;
            const Nodes::Node node = nodes_.nodes[volume.cells[start + x]];
            const u16 content = palette_.indexOf(node.name);
            contents[2 * cell] = content >> 8;
            contents[2 * cell + 1] = content & 0xff;
            param1[cell] = light.param1(start + x);
            param2[cell] = node.param2;
            hasSun |= light.isSunlit(start + x);
            if (node.isChest)
                chests.push_back(cell);
        }
    }

    // The server does not send a distant block that has neither flag.
    const bool isAir = palette_.values() == std::vector<u16>{0};
    Bytes plain{static_cast<u8>((hasSun ? 0 : kIsUnderground) | (isAir ? 0 : kDayAndNightDiffer))};
    appendBigEndian<u16>(plain, UINT16_MAX); // The light is complete on all sides.
    appendBigEndian<u32>(plain, UINT32_MAX); // The time is not known.
    appendNames(plain);
    appendBytes(plain, std::array<u8, 2>{2, 2}); // The bytes of a node's content, and of its parameters.
    appendRaw(plain, contents, param1, param2);
    appendMetadata(plain, chests);
    appendBytes(plain, std::array<u8, 6>{0, 0, 0, 10, 0, 0}); // No objects, and no timers of ten bytes.
    return compressed(plain);
}

void MapBlockEncoder::appendNames(Bytes& plain) const {
    plain.push_back(0); // The table's version.
    appendBigEndian(plain, static_cast<u16>(palette_.values().size()));
    for (u16 index = 0; const u16 name : palette_.values()) {
        appendBigEndian(plain, index++);
        appendShortString(plain, nodes_.names[name]);
    }
}

Bytes MapBlockEncoder::compressed(ByteView plain) const {
    Bytes blob(1 + ZSTD_compressBound(plain.size()), kVersion);
    const std::size_t size = ZSTD_compressCCtx(compressor_.get(), &blob[1], blob.size() - 1, plain.data(), plain.size(),
                                               ZSTD_CLEVEL_DEFAULT);
    if (ZSTD_isError(size) != 0)
        throw std::runtime_error(ZSTD_getErrorName(size));
    blob.resize(1 + size);
    blob.shrink_to_fit();
    return blob;
}

} // namespace woglac::exporting
