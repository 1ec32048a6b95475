#include "compiler/passes/tiles.h"

#include "compiler/passes/field_graph.h"

namespace woglac::passes {
namespace {

constexpr u32 kCacheLine = 64;
/// Shifting a patch reads up to 20 elements before an array and 15 after it, and then discards them.
constexpr u32 kRoomBefore = 128, kRoomAfter = 64;

constexpr u32 aligned(u32 bytes) { return (bytes + kCacheLine - 1) / kCacheLine * kCacheLine; }

void layOut(Field& field) {
    u32 bytes = 0;
    for (Channel& channel : field.channels) {
        channel.summaryOffset = bytes;
        // A partial tile's summary lies in its verdicts.
        if (channel.hasSummary && !field.isPartial())
            bytes += field.shape == Shape::Solid ? sizeof(BrickSummary) : sizeof(PatchSummary);
    }
    bytes = std::max(bytes, kRoomBefore);
    for (Channel& channel : field.channels) {
        channel.offset = bytes;
        bytes += aligned(std::max(bytesFor(channel.storage, cellCount(field.shape)), 1u));
    }
    field.tileBytes = bytes + kRoomAfter;
}

void chooseKeeping(Draft& draft) {
    const FieldGraph graph(draft);
    const auto consider = [&](FieldGraph::Vertex reader, bool comesBack) {
        for (const FieldGraph::Edge& edge : graph.edgesOf(reader)) {
            const auto* read = std::get_if<FieldId>(&edge.to);
            if (read == nullptr)
                continue;
            // A spawn's structures are shared, and painting them again is cheaper than sharing its tiles.
            Field& field = draft.plan.fields[*read];
            if (edge.access != Access::OwnCell || (comesBack && !field.as<Spawn>()))
                field.keeping =
                    field.isPartial() || field.usesFrame || field.as<Spawn>() ? Keeping::Private : Keeping::Shared;
        }
    };
    for (FieldId field : graph.liveFields())
        consider(field, false);
    for (KernelId kernel : graph.liveKernels())
        consider(kernel, true);
}

} // namespace

void layOutTiles(Draft& draft) {
    IdVector<FieldId, Field>& fields = draft.plan.fields;
    // A param stands for its sources, so they must all have one layout. No bounds kernel uses a frame or reads them.
    for (Field& field : fields)
        layOut(field);
    for (Definition& definition : draft.definitions) {
        if (!definition.field)
            continue;
        const std::vector<Channel>& channels = fields[*definition.field].channels;
        for (const Channel& channel : channels)
            definition.targets.push_back({channel.storage, channel.offset - channels[0].offset});
    }
    chooseKeeping(draft);
}

} // namespace woglac::passes
