#include "compiler/passes/draft.h"

namespace woglac::passes {
namespace {

constexpr u32 kTileAlignment = 64;

constexpr u32 aligned(u32 bytes) { return (bytes + kTileAlignment - 1) / kTileAlignment * kTileAlignment; }

/// What reading a field is likely to cost, in the units of `OpInfo`, so that costly ones are put off.
u32 fetchCost(const Field& field) {
    switch (field.kind) {
    case FieldKind::Biomes: return 0;
    case FieldKind::Poisson: return 300;
    case FieldKind::Spawn: return 400;
    default: return field.shape == Shape::Solid ? 200 : 16;
    }
}

/// How far `position` lies from the kernel's own cell, if that is the same for a whole chunk.
std::optional<I32> uniformDistance(I32 position, I32 own) {
    if (position.sameAs(own))
        return I32(0);
    if (position.is(Op::IAdd) && position.arg(0).sameAs(own) && position.arg(1).isUniform())
        return I32(position.arg(1));
    return std::nullopt;
}

} // namespace

FieldId Draft::addField(Field field, std::vector<Term> channelValues) {
    field.tileBytes = aligned(static_cast<u32>(field.channels.size() * sizeof(ChannelBounds)));
    for (Channel& channel : field.channels) {
        channel.offset = field.tileBytes;
        field.tileBytes += aligned(bytesFor(channel.storage, cellCount(field.shape)));
    }
    plan.fields.push_back(std::move(field));
    values.push_back(std::move(channelValues));
    return static_cast<FieldId>(values.size() - 1);
}

FieldId Draft::addComputed(std::string name, std::vector<Term> channelValues, bool holdsBlocks, Shape least) {
    Field field{.shape = least, .name = std::move(name)};
    for (const Term& value : channelValues) {
        if ((value.variance() & varies::kVertical) != 0)
            field.shape = Shape::Solid;
        field.usesFrame |= (value.variance() & varies::kFrame) != 0;
        const Storage storage = value.kind() == Kind::Mask ? Storage::Bit : holdsBlocks ? Storage::Half : Storage::Word;
        field.channels.push_back({value.kind(), storage});
    }
    return addField(std::move(field), std::move(channelValues));
}

KernelId Draft::addPoint(std::string name, std::vector<Term> words) {
    points.push_back({std::move(name), std::move(words)});
    return static_cast<KernelId>(points.size() - 1);
}

Ptr Draft::window(FieldId id, const Position& start) {
    const Field& field = plan.fields[id];
    const Operation operation{Op::Window, Kind::Ptr,       Storage::Word, field.usesFrame ? varies::kFrame : Variance{},
                              id,         fetchCost(field)};
    return Ptr(make(&graph, operation, {start[0], start[1], field.shape == Shape::Solid ? start[2] : I32(0)}));
}

Term Draft::read(ChannelRef from, const Place& place) {
    Field& field = plan.fields[from.field];
    const Channel channel = field.channels[from.channel];
    const int axes = field.shape == Shape::Solid ? 3 : 2;
    field.isCached |= !samePosition(place.position, own.position, axes);

    const auto load = [&](const Position& start, const Place& at) {
        const I32 cell = field.shape == Shape::Solid  ? at.solidCell()
                         : field.shape == Shape::Flat ? at.flatCell()
                                                      : I32(0);
        return make(&graph, {Op::Load, channel.kind, channel.storage, 0, channel.offset, from.channel},
                    {window(from.field, start), cell});
    };
    if (std::all_of(place.origin.begin(), place.origin.begin() + axes, [](const I32& c) { return c.isUniform(); }))
        return load(place.origin, place);

    Position start;
    bool isShifted = switches.windows && field.shape != Shape::Point;
    for (int axis = 0; axis < axes && isShifted; ++axis) {
        const std::optional<I32> distance = uniformDistance(place.position[axis], own.position[axis]);
        isShifted = distance.has_value();
        start[axis] = own.origin[axis] + distance.value_or(0);
    }
    if (isShifted)
        return load(start, own);

    const Operation gather{Op::Gather, channel.kind, Storage::Word, field.usesFrame ? varies::kFrame : Variance{},
                           from.field, from.channel};
    return make(&graph, gather, {place.position[0], place.position[1], axes == 3 ? place.position[2] : I32(0)});
}

std::optional<ChannelRef> Draft::readOfOwnCell(Term value) {
    if (!value.is(Op::Load) || !value.arg(0).is(Op::Window))
        return std::nullopt;
    const ChannelRef from{value.arg(0).node().index, value.node().detail};
    if (plan.fields[from.field].channels.empty() || !read(from, own).sameAs(value))
        return std::nullopt;
    return from;
}

std::vector<FieldId> Draft::liveFields() {
    std::vector<bool> isLive(plan.fields.size());
    std::vector<FieldId> live;
    const auto need = [&](FieldId field) {
        if (!isLive[field])
            live.push_back(field);
        isLive[field] = true;
    };
    for (const Output& output : plan.outputs)
        need(output.field);
    for (const auto& [expr, field] : plan.paramSources)
        need(field);
    for (const ComponentCode& component : plan.components)
        for (const std::optional<FieldId>& field : component.blockFields)
            if (field)
                need(*field);

    std::vector<ValueId> pending;
    const auto compute = [&](std::span<const Term> terms) {
        std::ranges::copy(idsIn(graph, terms), std::back_inserter(pending));
    };
    for (const Point& point : points)
        compute(point.words);
    std::vector<bool> isSeen;
    for (std::size_t next = 0; next < live.size() || !pending.empty();) {
        if (pending.empty()) {
            const FieldId field = live[next++];
            compute(values[field]);
            std::ranges::for_each(plan.fields[field].inputs, need);
            continue;
        }
        const ValueId id = pending.back();
        pending.pop_back();
        isSeen.resize(graph.size());
        if (isSeen[id])
            continue;
        isSeen[id] = true;
        if (graph[id].op == Op::Window || graph[id].op == Op::Gather)
            need(graph[id].index);
        pending.insert(pending.end(), graph[id].args.begin(), graph[id].args.end());
    }
    std::ranges::sort(live);
    return live;
}

} // namespace woglac::passes
