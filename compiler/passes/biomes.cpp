// The part of `Lowering` that says which biome lies where.
#include "stdlib/biomes.h"

#include "compiler/passes/expressions.h"

namespace woglac::passes {

FieldId Lowering::addBiomeMap(bool isScattered) {
    const auto given = [&](std::size_t axis) {
        return load<I32>(Ptr(make(&draft_.graph, {Op::Places, Kind::Ptr})), axis, draft_.own.cell(Shape::Solid));
    };
    const Place site =
        isScattered ? Place::at({given(offsetof(Places, x)), given(offsetof(Places, y)), 0}) : draft_.own;

    BiomeMap map{.gridSize = program_.biomeGridSize, .isScattered = isScattered};
    Definition conditions{.name = "biome conditions", .shape = isScattered ? Shape::Solid : Shape::Point};
    const auto atSite = [&](ExprId value) { return lower(value, site.projected(Dim::PerChunk)); };
    std::optional<Span> first;
    for (u32 index : program_.biomeSets[0].biomes) {
        const Biome& biome = program_.biomes[index];
        map.biomes.push_back({index, {}, !biome.needs.empty()});
        for (const auto& [value, fit] : biome.conditions) {
            first = first.value_or(program_.spans[value]);
            map.biomes.back().conditions.push_back(fit);
            conditions.values.push_back(atSite(value).number());
        }
        if (!biome.needs.empty())
            conditions.values.push_back(toWord(stdlib::isRuledOut(biome, atSite)));
    }
    for (u32 i = 0; i < conditions.values.size() && isScattered; ++i)
        conditions.targets.push_back({Storage::Word, i * bytesFor(Storage::Word, kBrickCells)});
    map.conditions = draft_.definitions.add(std::move(conditions));
    Field field{.source = std::move(map), .name = "biome map", .span = first.value_or(Span())};
    if (isScattered) {
        field.shape = Shape::Solid;
        field.channels.resize(BiomeLane::kWeight, channelFor(Kind::I32, false));
        field.channels.push_back(channelFor(Kind::F32, false));
    }
    return draft_.addField(std::move(field));
}

stdlib::BiomeMapView Lowering::biomeMap(const Place& place) {
    std::optional<FieldId>& field = place.isInOneColumn() ? biomes_ : scatteredBiomes_;
    if (!field)
        field = addBiomeMap(!place.isInOneColumn());
    if (place.isInOneColumn())
        return draft_.window(*field, place.origin);
    return *field;
}

std::vector<F32> Lowering::biomeScores(u32 set, const Place& place) {
    std::vector<F32> scores;
    for (u32 biome : program_.biomeSets[set].biomes)
        scores.push_back(stdlib::scoreOf(program_.biomes[biome], [&](ExprId value) { return lower(value, place); }));
    return scores;
}

I32 Lowering::biomeAt(u32 set, const Place& place) {
    if (set == 0)
        return stdlib::nearestBiome(biomeMap(place), place);
    return stdlib::lowestBiome(biomeScores(set, place), program_.biomeSets[set].biomes);
}

} // namespace woglac::passes
