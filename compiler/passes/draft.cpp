#include "compiler/passes/draft.h"

namespace woglac::passes {
namespace {

constexpr u32 kTileAlignment = 64;

constexpr u32 aligned(u32 bytes) { return (bytes + kTileAlignment - 1) / kTileAlignment * kTileAlignment; }

/// What reading a field is likely to cost, in the units of `OpInfo`, so that costly ones are put off.
u32 fetchCost(const Field& field) {
    if (field.as<BiomeMap>())
        return 0;
    return field.as<Spawn>() ? 400 : field.as<Discs>() ? 300 : field.shape == Shape::Solid ? 200 : 16;
}

} // namespace

Channel channelFor(Kind kind, bool holdsBlocks) {
    return {kind, kind == Kind::Mask ? Storage::Bit : holdsBlocks ? Storage::Half : Storage::Word};
}

FieldId Draft::addField(Field field) {
    field.tileBytes = aligned(static_cast<u32>(field.channels.size() * sizeof(ChannelBounds)));
    for (Channel& channel : field.channels) {
        channel.offset = field.tileBytes;
        field.tileBytes += aligned(bytesFor(channel.storage, cellCount(field.shape)));
    }
    graph.newField({field.shape, field.usesFrame, fetchCost(field)});
    return plan.fields.add(std::move(field));
}

FieldId Draft::addComputed(Definition definition, Span span, bool holdsBlocks, Shape least) {
    Field field{.source = Computed{definitions.nextId()}, .shape = least, .name = definition.name, .span = span};
    for (const Term& value : definition.values) {
        if ((value.variance() & varies::kVertical) != 0)
            field.shape = Shape::Solid;
        field.usesFrame |= (value.variance() & varies::kFrame) != 0;
        field.channels.push_back(channelFor(value.kind(), holdsBlocks));
    }
    definition.field = plan.fields.nextId();
    definitions.add(std::move(definition));
    return addField(std::move(field));
}

KernelId Draft::addPoint(std::string name, std::vector<Term> words) {
    return definitions.add({std::move(name), std::move(words)});
}

Shape Draft::shapeOf(KernelId kernel) const {
    const std::optional<FieldId> field = definitions[kernel].field;
    return field ? plan.fields[*field].shape : Shape::Point;
}

std::span<const Term> Draft::valuesOf(FieldId field) const {
    const auto* computed = plan.fields[field].as<Computed>();
    return computed ? definitions[computed->kernel].values : std::span<const Term>();
}

Ptr Draft::window(FieldId field, const Position& start, Mask isWanted) {
    const I32 z = plan.fields[field].shape == Shape::Solid ? start[2] : I32(0);
    return Ptr(make(&graph, {Op::Window, Kind::Ptr, field}, {start[0], start[1], z, isWanted}));
}

Term Draft::read(ChannelRef from, const Place& place) {
    const Field& field = plan.fields[from.field];
    const Position& at = field.shape == Shape::Point ? place.origin : place.position;
    return make(&graph, {Op::Sample, field.channels[from.channel].kind, from},
                {at[0], at[1], field.shape == Shape::Solid ? at[2] : I32(0), Mask(true)});
}

std::optional<ChannelRef> Draft::readOfOwnCell(Term value) const {
    if (!value.is(Op::Sample) || graph.accessOf(value.node()) != Access::OwnCell || !value.arg(3).isConstant())
        return std::nullopt;
    return value.node().as<ChannelRef>();
}

} // namespace woglac::passes
