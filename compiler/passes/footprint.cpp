#include "compiler/passes/footprint.h"

#include "compiler/passes/field_graph.h"
#include "compiler/support/limits.h"

#include <fmt/core.h>

#include <set>

namespace woglac::passes {
namespace {

using Tile = std::pair<FieldGraph::Vertex, Int3>;

u32 cellBytesOf(const Field& field) {
    u32 bytes = 0;
    for (const Channel& channel : field.channels)
        bytes += bytesFor(channel.storage, cellCount(field.shape));
    return bytes;
}

/// Follows the reads of some kernels at one chunk. Gives the field whose tile passes the limit, if any does.
std::optional<FieldId> findExcess(const Draft& draft, const FieldGraph& graph, std::span<const KernelId> kernels) {
    const Plan& plan = draft.plan;
    std::vector<Tile> pending;
    for (KernelId kernel : kernels)
        pending.push_back({kernel, {}});
    std::set<Tile> seen(pending.begin(), pending.end());
    // Lowering keeps the tiles of coarse fields few, so each counts once.
    const auto isCoarse = [&](FieldGraph::Vertex vertex) {
        const auto* kernel = std::get_if<KernelId>(&vertex);
        const std::optional<FieldId> field = kernel ? draft.definitions[*kernel].field : std::nullopt;
        return field && plan.fields[*field].isCoarse;
    };
    u64 bytes = 0;
    for (std::size_t next = 0; next < pending.size(); ++next) {
        const auto [reader, at] = pending[next];
        for (const FieldGraph::Edge& edge : graph.edgesOf(reader)) {
            // A structure's kernels run apart from the chunk that shows it, and are measured by themselves.
            const auto* field = std::get_if<FieldId>(&edge.to);
            if (edge.isConditional || !(field || std::holds_alternative<KernelId>(edge.to)))
                continue;
            forEachPoint(isCoarse(reader) ? Box{} : edge.tiles, [&](Int3 step) {
                Tile tile{edge.to, at + step};
                if (field && plan.fields[*field].shape != Shape::Solid)
                    tile.second[2] = 0;
                if (!seen.insert(tile).second)
                    return;
                pending.push_back(tile);
                // A tile of bits is small, but keeping track of one is not.
                bytes += field ? std::max(cellBytesOf(plan.fields[*field]), 1024u) : 0;
            });
            if (bytes > kMaxFootprintBytes)
                return *field;
        }
    }
    return std::nullopt;
}

} // namespace

void checkFootprints(Draft& draft) {
    const FieldGraph graph(draft);
    const std::vector<KernelId> kernels = graph.liveKernels();
    // Most programs are far within the limit even with all their kernels together.
    if (!findExcess(draft, graph, kernels))
        return;

    // A kernel whose field another reads needs no more than that reader.
    std::set<FieldGraph::Vertex> isRead;
    for (KernelId kernel : kernels)
        for (const FieldGraph::Edge& edge : graph.edgesOf(kernel))
            if (!edge.isConditional)
                isRead.insert(edge.to);
    for (const KernelId& kernel : kernels) {
        const std::optional<FieldId> field = draft.definitions[kernel].field;
        if (field && isRead.contains(*field))
            continue;
        if (const std::optional<FieldId> excess = findExcess(draft, graph, {&kernel, 1}))
            throw ProgramTooLarge(
                fmt::format("samples of samples need more than the limit of {} MiB of tiles for one chunk",
                            kMaxFootprintBytes >> 20),
                "each level of sampling reaches a chunk further; use fewer levels with longer distances",
                draft.plan.fields[*excess].span);
    }
}

} // namespace woglac::passes
