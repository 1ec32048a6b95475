#include "compiler/passes/tiles.h"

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
}

} // namespace woglac::passes
