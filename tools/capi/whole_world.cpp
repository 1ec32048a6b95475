// The calls that look further than one chunk.

#include "runtime/engine/tile.h"
#include "runtime/world/outlines.h"
#include "runtime/world/sampling.h"
#include "tools/capi/hosted_world.h"

using namespace woglac;
using namespace woglac::capi;

namespace {

Detail detailOf(uint32_t step, uint64_t flags, uint64_t known) {
    if (!isStep(step))
        badArgument("the step {} is not a power of two from 1 to {}", step, kLargestStep);
    checkFlags(flags, known, "flags");
    return {static_cast<i32>(step), (flags & WOGLAC_BARE) != 0};
}

woglac_bounds publicBounds(const Box& box) {
    return {{box.low[0], box.low[1], box.low[2]}, {box.high[0], box.high[1], box.high[2]}};
}

void show(const Outline& outline, const std::function<void(const woglac_structure&)>& visit) {
    std::vector<woglac_piece> pieces;
    pieces.reserve(outline.pieces.size());
    for (const Outline::Piece& piece : outline.pieces)
        pieces.push_back({piece.component->frame.path.c_str(), publicBounds(piece.bounds)});
    std::vector<woglac_marker> markers;
    markers.reserve(outline.markers.size());
    for (const auto& [code, component, at, facing] : outline.markers)
        markers.push_back({code->name.c_str(),
                           component->frame.path.c_str(),
                           {at[0], at[1], at[2]},
                           facing ? kSideNames[indexOf(*facing)] : nullptr});
    const auto [x, y, z] = outline.origin;
    visit({outline.rule->frame.path.c_str(),
           {x, y, z},
           publicBounds(outline.bounds),
           pieces.data(),
           pieces.size(),
           markers.data(),
           markers.size()});
}

} // namespace

woglac_status woglac_compile_kernels(woglac_world* world, uint32_t step, uint64_t flags,
                                     bool (*on_progress)(void* context, size_t done, size_t total), void* context) {
    return guarded([&] {
        engine::Engine& engine =
            required(world, "world")->hosted->generator().engine(detailOf(step, flags, WOGLAC_BARE).variant());
        engine.code().compileAll([&](std::size_t done, std::size_t total) {
            return on_progress == nullptr || on_progress(context, done, total);
        });
    });
}

woglac_status woglac_generate_coarse(woglac_world* world, const woglac_export* what, int32_t x, int32_t y, int32_t z,
                                     uint32_t step, uint64_t flags, void* buffer, size_t capacity, size_t* size) {
    return guarded([&] {
        HostedWorld& hosted = *required(world, "world")->hosted;
        const u32 index = hosted.indexOf(what);
        const Detail detail = detailOf(step, flags, WOGLAC_BARE | WOGLAC_COMPACT);
        const ir::Output& output = hosted.generator().engine(detail.variant()).plan().outputs[index];
        *required(size, "size") = payloadBytes(output);
        hosted.checkRequest(what, buffer, capacity);
        if (capacity < *size)
            badArgument("at this step, a chunk of '{}' takes {} bytes, and the buffer has {}", output.name, *size,
                        capacity);

        auto* payload = static_cast<std::byte*>(buffer);
        const std::optional<u16> block =
            hosted.generator().generate(index, detail.originOf({x, y, z}), detail, payload).onlyBlock;
        if (block)
            engine::fill(payload, ir::Storage::Half, kChunkCells, *block);
        if ((flags & WOGLAC_COMPACT) != 0 && isOneRecord({payload, *size}, recordBytes(output.type)))
            *size = recordBytes(output.type);
    });
}

woglac_status woglac_find_surface(woglac_world* world, const woglac_export* what, int32_t x, int32_t y, int32_t z_low,
                                  int32_t z_high, uint32_t step, uint64_t flags, woglac_surface* surface) {
    return guarded([&] {
        HostedWorld& hosted = *required(world, "world")->hosted;
        const u32 index = hosted.indexOf(what);
        const Detail detail = detailOf(step, flags, WOGLAC_BARE);
        required(surface, "surface");
        if (what->type != WOGLAC_TYPE_BLOCK)
            badArgument("'{}' is a {}, and only a Block has a surface", what->name,
                        nameOf(hosted.outputs()[index].type));
        if (z_low > z_high || i64{z_high} - z_low > kTallestSurfaceSearch)
            badArgument("z_high, {}, is not from 0 to {} above z_low, {}", z_high, kTallestSurfaceSearch, z_low);

        engine::Surface found;
        const Int3 corner = detail.originOf({x, y, 0});
        hosted.generator().findSurface(index, {corner[0], corner[1], z_low}, z_high, detail, found);
        std::ranges::copy(found.heights, surface->heights);
        std::ranges::copy(found.blocks, surface->blocks);
    });
}

woglac_status woglac_list_structures(woglac_world* world, const woglac_export* what, int32_t x0, int32_t y0, int32_t x1,
                                     int32_t y1, void (*visit)(void* context, const woglac_structure* structure),
                                     void* context) {
    return guarded([&] {
        HostedWorld& hosted = *required(world, "world")->hosted;
        const ir::Output& output = hosted.outputs()[hosted.indexOf(what)];
        required(visit, "visit");
        const Box area = Box::spanning({x0, y0, 0}, {x1, y1, 0});
        if (const i64 side = std::max(sideOf(area, 0), sideOf(area, 1)); side > kLongestOutlinedSide)
            badArgument("the rectangle is {} blocks long, above the limit of {}", side, kLongestOutlinedSide);
        hosted.generator().withWorker({}, [&](engine::Worker& worker) {
            forEachOutline(worker, output, area, [&](const Outline& outline) {
                show(outline, [&](const woglac_structure& structure) { visit(context, &structure); });
            });
        });
    });
}

woglac_status woglac_get_info(woglac_world* world, const char** json) {
    return guarded([&] {
        *required(json, "json") = nullptr;
        *json = required(world, "world")->hosted->info().c_str();
    });
}
