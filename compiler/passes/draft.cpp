#include "compiler/passes/draft.h"

namespace woglac::passes {
namespace {

constexpr u32 kDearestFlat = 150;

/// What reading a field is likely to cost, in the units of `OpInfo`, so that costly ones are put off.
u32 fetchCost(const Field& field) {
    if (field.as<BiomeMap>())
        return 0;
    return field.as<Spawn>()                               ? 400
           : field.as<Discs>() || field.as<HeightSearch>() ? 300
           : field.as<Areas>()                             ? 100
           : field.shape == Shape::Solid                   ? 200
                                                           : 16;
}

} // namespace

Channel channelFor(Kind kind, bool holdsBlocks) {
    return {kind, kind == Kind::Mask ? Storage::Bit : holdsBlocks ? Storage::Half : Storage::Word};
}

FieldId Draft::addField(Field field) {
    u32 cost = fetchCost(field);
    // A 2D tile may stand for a little work or for a great deal, and a spawn's sites ask for it far and wide.
    if (const auto* computed = field.as<Computed>(); computed != nullptr && field.shape == Shape::Flat)
        for (ValueId value : idsIn(graph, definitions[computed->kernel].values))
            cost =
                std::min(cost + graph.cost(value, kDearestFlat * 8, [](ValueId) { return false; }) / 8, kDearestFlat);
    const Variance variance = (field.usesFrame ? varies::kFrame : 0) | (field.isCoarse ? varies::kCoarse : 0);
    graph.newField({field.shape, variance, cost});
    return plan.fields.add(std::move(field));
}

FieldId Draft::addComputed(Definition definition, Span span, bool holdsBlocks, Shape least) {
    Field field{.source = Computed{definitions.nextId()}, .shape = least, .name = definition.name, .span = span};
    for (const Term& value : definition.values) {
        if ((value.variance() & varies::kVertical) != 0)
            field.shape = Shape::Solid;
        field.usesFrame |= (value.variance() & varies::kFrame) != 0;
        field.isCoarse |= (value.variance() & varies::kCoarse) != 0;
        field.channels.push_back(channelFor(value.kind(), holdsBlocks));
    }
    definition.field = plan.fields.nextId();
    definition.shape = field.shape;
    definitions.add(std::move(definition));
    return addField(std::move(field));
}

FieldId Draft::fieldOf(const std::shared_ptr<const Raster>& raster, const std::string& name, Span span) {
    const auto [entry, isNew] = rasters.try_emplace(raster.get());
    if (isNew)
        entry->second = addField({.source = Pixels{raster},
                                  .channels = std::vector(raster->channels(), Channel{Kind::I32, Storage::Half}),
                                  .name = name,
                                  .span = span});
    return entry->second;
}

KernelId Draft::addPoint(std::string name, std::vector<Term> words) {
    return definitions.add({std::move(name), std::move(words)});
}

I32 Draft::given(const Given& word) {
    const auto [entry, isNew] = givens.try_emplace(word);
    if (isNew)
        entry->second = plan.givens.add(word);
    return I32(make(&graph, {Op::Given, Kind::I32, entry->second}));
}

std::span<const Term> Draft::valuesOf(FieldId field) const {
    const auto* computed = plan.fields[field].as<Computed>();
    return computed ? definitions[computed->kernel].values : std::span<const Term>();
}

Ptr Draft::window(FieldId field, const Position& start, Mask isWanted, std::array<I32, 2> bricks) {
    const I32 z = plan.fields[field].shape == Shape::Solid ? start[2] : I32(0);
    return Ptr(make(&graph, {Op::Window, Kind::Ptr, field}, {start[0], start[1], z, isWanted, bricks[0], bricks[1]}));
}

Position Draft::windowStartOf(Term sample) const {
    Position start = own.origin;
    for (int axis = 0; axis < 3; ++axis)
        if (sample.arg(axis).is(Op::IAdd))
            start[axis] = start[axis] + I32(sample.arg(axis).arg(1));
    if (plan.fields[*sample.node().field()].shape != Shape::Solid)
        start[2] = 0;
    return start;
}

bool Draft::coversTile(Term noise, const Place& home) const {
    const RoutineId routine = noise.node().as<RoutineId>();
    const int axes = routine == RoutineId::perlin3D ? 3 : 2;
    if (routine != RoutineId::perlin2D && routine != RoutineId::perlin3D)
        return false;
    const Position position{I32(noise.arg(0)), I32(noise.arg(1)), I32(noise.arg(2))};
    return samePosition(position, home.position, axes) && noise.arg(axes).isUniform() &&
           noise.arg(axes + 1).isUniform();
}

std::optional<u32> Draft::variableOf(ValueId value, std::optional<FieldId> within) const {
    if (const auto labels = variables.find(value); labels != variables.end())
        for (u32 variable : labels->second)
            if (!within || variablesOfFields.contains({*within, variable}))
                return variable;
    return std::nullopt;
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
