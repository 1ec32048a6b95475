#include "compiler/passes/footprint.h"

#include "compiler/support/limits.h"

#include <fmt/core.h>

#include <set>

namespace woglac::passes {
namespace {

using namespace ir;

/// The first and the last tile that a coordinate of a read can lie in, counted from the kernel's own.
std::array<i32, 2> tilesAlong(const Kernel& kernel, Register coordinate) {
    const Instruction& at = kernel.code[coordinate];
    if (at.op == Op::Origin || at.op == Op::Join || at.op == Op::Const)
        return {0, 0};
    if (at.op != Op::IAdd || kernel.code[at.args[1]].op != Op::Const)
        return {0, 1};
    const auto offset = static_cast<i32>(kernel.code[at.args[1]].index);
    return {offset >> 4, (offset >> 4) + (offset % kChunkSide != 0 ? 1 : 0)};
}

using Tile = std::pair<FieldId, Int3>;

std::set<Tile> tilesReadBy(const Plan& plan, const Field& field) {
    std::set<Tile> tiles;
    for (FieldId input : field.inputs)
        tiles.insert({input, {}});
    if (!field.kernel)
        return tiles;
    const Kernel& kernel = plan.kernels[*field.kernel];
    for (const Instruction& at : kernel.code) {
        if (at.op != Op::Window && at.op != Op::LazyWindow && at.op != Op::Gather)
            continue;
        const auto xs = tilesAlong(kernel, at.args[0]), ys = tilesAlong(kernel, at.args[1]),
                   zs = tilesAlong(kernel, at.args[2]);
        for (int corner = 0; corner < 8; ++corner)
            tiles.insert({at.index, {xs[corner & 1], ys[corner >> 1 & 1], zs[corner >> 2]}});
    }
    return tiles;
}

} // namespace

void checkFootprints(const Plan& plan) {
    std::vector<std::set<Tile>> reads;
    reads.reserve(plan.fields.size());
    for (const Field& field : plan.fields)
        reads.push_back(tilesReadBy(plan, field));

    for (const Output& output : plan.outputs) {
        std::vector<Tile> pending{{output.field, {}}};
        std::set<Tile> seen;
        u64 bytes = 0;
        for (std::size_t next = 0; next < pending.size(); ++next) {
            const auto [field, at] = pending[next];
            for (const auto& [read, step] : reads[field]) {
                const i32 z = plan.fields[read].shape == Shape::Solid ? wrappingAdd(at[2], step[2]) : 0;
                const Tile tile{read, {wrappingAdd(at[0], step[0]), wrappingAdd(at[1], step[1]), z}};
                if (!seen.insert(tile).second)
                    continue;
                pending.push_back(tile);
                // A tile of bits is small, but keeping track of one is not.
                bytes += std::max(plan.fields[read].tileBytes, 1024u);
                if (bytes > kMaxFootprintBytes)
                    throw ProgramTooLarge(
                        fmt::format("samples of samples need more than the limit of {} MiB of tiles for one chunk",
                                    kMaxFootprintBytes >> 20),
                        "each level of sampling reaches a chunk further; use fewer levels with longer distances",
                        plan.fields[read].span);
            }
        }
    }
}

} // namespace woglac::passes
