#include "stdlib/biomes.h"

#include "stdlib/families.h"

namespace woglac::stdlib {
namespace {

using ir::BiomeLane;
using ir::BiomeTile;

/// The biomes that share one value of a param.
struct Group {
    Value value;
    std::vector<u32> biomes;
};

/// The largest group comes last, since `valueOf` needs no test for it.
std::vector<Group> groupByValue(const std::vector<BiomeValue>& values) {
    std::vector<Group> groups;
    for (const BiomeValue& given : values) {
        const Value& value = given.value;
        auto group = std::ranges::find_if(groups, [&](const Group& other) {
            return std::ranges::equal(other.value.terms(), value.terms(), &Term::sameAs);
        });
        if (group == groups.end())
            group = groups.insert(group, {value, {}});
        group->biomes.push_back(given.biome);
    }
    std::ranges::sort(groups, {}, [](const Group& group) { return std::pair(group.biomes.size(), group.biomes[0]); });
    return groups;
}

Mask isAmong(I32 biome, const std::vector<u32>& biomes) {
    Mask found = false;
    for (u32 other : biomes)
        found = found || biome == other;
    return found;
}

Value valueOf(I32 biome, const std::vector<Group>& groups) {
    Value value = groups.back().value;
    for (const Group& group : std::span(groups).first(groups.size() - 1))
        value = select(isAmong(biome, group.biomes), group.value, value);
    return value;
}

Term readLane(ir::FieldId map, BiomeLane::Channel channel, const ir::Place& place, I32 z = 0) {
    const ir::Kind kind = channel == BiomeLane::kWeight ? ir::Kind::F32 : ir::Kind::I32;
    return ir::make(nullptr, {ir::Op::Gather, kind, ir::ChannelRef{map, channel}},
                    {place.position[0], place.position[1], z, Mask(true)});
}

/// One of the two lists of the biomes around a place. In a tile, all cells have the same one.
class List {
public:
    List(Environment& environment, bool isWeighted)
        : place_(environment.place()), map_(environment.biomeMap()), tile_(std::get_if<ir::Ptr>(&map_)),
          offset_(isWeighted ? offsetof(BiomeTile, weighted) : offsetof(BiomeTile, local)),
          start_(isWeighted ? BiomeLane::kWeighted : BiomeLane::kLocal),
          longest_(std::min<std::size_t>(environment.program().biomeSets[0].biomes.size(), ir::kBiomeCellsInReach)) {}

    /// Goes through the list as `repeat` does.
    std::vector<Term> fold(std::vector<Term> first, const ir::LoopBody& body) const {
        if (tile_ != nullptr)
            return repeat(*tile_->graph(), word(offsetof(BiomeTile::List, count)), std::move(first), body);
        const I32 count(lane(BiomeLane::kCount));
        return repeat(*count.graph(), longest_, std::move(first), [&](I32 i, std::span<const Term> so) {
            std::vector<Term> next = body(i, so);
            for (std::size_t slot = 0; slot < next.size(); ++slot)
                next[slot] = selectTerm(i < count, next[slot], so[slot]);
            return next;
        });
    }

    I32 biome(I32 i) const {
        return tile_ != nullptr ? word(offsetof(BiomeTile::List, biomes), i) : I32(lane(BiomeLane::kBiome, i));
    }
    F32 weight(I32 i) const {
        return assumeRange(F32(tile_ != nullptr ? weightInTile(i) : lane(BiomeLane::kWeight, i)), 0.0f,
                           ir::kBiomeCellsInReach);
    }

    /// May be true of biomes that are absent, but is never false of one that is present.
    Mask mayHold(const std::vector<u32>& biomes) const {
        u32 bits = 0;
        for (u32 other : biomes)
            bits |= 1u << (other % 32);
        const I32 present =
            tile_ != nullptr ? word(offsetof(BiomeTile::List, present)) : I32(lane(BiomeLane::kPresent));
        return (present & bits) != 0;
    }

private:
    I32 word(std::size_t member, I32 element = 0) const { return ir::load<I32>(*tile_, offset_ + member, element); }
    Term lane(BiomeLane::Channel channel, I32 i = 0) const {
        return readLane(std::get<ir::FieldId>(map_), channel, place_, i + start_);
    }
    Term weightInTile(I32 i) const {
        const ir::Ptr plane = ir::offset(*tile_, word(offsetof(BiomeTile::List, planes), i));
        const F32 weight = ir::load<F32>(plane, offsetof(ir::BiomePlane, weights), place_.cell(ir::Shape::Flat));
        return assumeSummary(weight, ir::offset(plane, offsetof(ir::BiomePlane, summary)));
    }

    const ir::Place& place_;
    const BiomeMapView map_;
    const ir::Ptr* tile_; ///< Null for the scattered map.
    std::size_t offset_;
    u32 start_, longest_;
};

Value nearest(Call& call) {
    Environment& environment = call.environment();
    if (const std::vector<F32> scores = environment.biomeScores(0); !scores.empty())
        return nearestInSet(scores, environment.biomeValues(0));
    return valueOf(nearestBiome(environment.biomeMap(), environment.place()), groupByValue(environment.biomeValues(0)));
}

Value nearestSet(Call& call) {
    Environment& environment = call.environment();
    const std::vector<BiomeValue> values = environment.biomeValues(0);
    if (const std::vector<F32> scores = environment.biomeScores(0); !scores.empty())
        return nearestSetterInSet(scores, values);
    std::vector<u32> setters;
    for (const BiomeValue& given : values)
        if (given.isSet)
            setters.push_back(given.biome);

    const List list(environment, true);
    // Where no setter has any weight, ac-worldgen is left with the first biome that it visited.
    const I32 fallback = List(environment, false).biome(0);
    const std::vector<Term> heaviest = list.fold({fallback, F32(0.0f)}, [&](I32 i, std::span<const Term> best) {
        const F32 weight = list.weight(i);
        const Mask wins = isAmong(list.biome(i), setters) && weight > F32(best[1]);
        return std::vector<Term>{ir::select(wins, list.biome(i), I32(best[0])), ir::select(wins, weight, F32(best[1]))};
    });
    const I32 first = nearestBiome(environment.biomeMap(), environment.place());
    return valueOf(ir::select(isAmong(first, setters), first, I32(heaviest[0])), groupByValue(values));
}

Value weighted(Call& call) {
    Environment& environment = call.environment();
    const F32 exponent = call[1].number();
    if (const std::vector<F32> scores = environment.biomeScores(0); !scores.empty())
        return weightedInSet(scores, environment.biomeValues(0), exponent);
    // Only a positive power is sure to keep a weight of 0 at 0.
    const List list(environment, exponent.known() > 0.0f);

    std::vector<Group> groups = groupByValue(environment.biomeValues(0));
    const int size = groups[0].value.size;
    for (Group& group : groups)
        if (!std::ranges::all_of(group.value.terms(), &Term::isConstant))
            group.value =
                select(list.mayHold(group.biomes), group.value, Value::build(size, [](int) { return F32(0.0f); }));

    const std::vector<Term> sums =
        list.fold(std::vector<Term>(size + 1, F32(0.0f)), [&](I32 i, std::span<const Term> so) {
            const F32 share = pow(list.weight(i), exponent);
            const Value value = valueOf(list.biome(i), groups);
            std::vector<Term> next(size + 1, F32(so[size]) + share);
            for (int c = 0; c < size; ++c)
                next[c] = F32(so[c]) + ir::select(share == 0.0f, F32(0.0f), value[c] * share);
            return next;
        });
    return Value::build(size, [&](int c) {
        const F32 mean = F32(sums[c]) / F32(sums[size]);
        // The weights are at most 25, and that of a point's own cell is at least 0.004. Up to their eighth powers, the
        // sums neither vanish nor overflow, and their 52 roundings come to a third of the error that is allowed.
        if (!(exponent.known() > 0.0f && exponent.known() <= 8.0f))
            return mean;
        std::vector<std::pair<Mask, F32>> parts;
        parts.reserve(groups.size());
        for (const Group& group : groups)
            parts.emplace_back(list.mayHold(group.biomes), group.value[c]);
        return assumeMean(mean, parts);
    });
}

} // namespace

I32 nearestBiome(const BiomeMapView& map, const ir::Place& place) {
    if (const auto* scattered = std::get_if<ir::FieldId>(&map))
        return I32(readLane(*scattered, BiomeLane::kNearest, place));
    const ir::Ptr tile = std::get<ir::Ptr>(map);
    const I32 biome = ir::load<I32>(tile, offsetof(BiomeTile, nearest), place.cell(ir::Shape::Flat), ir::Storage::Half);
    return I32(assumeSummary(biome, ir::offset(tile, offsetof(BiomeTile, nearestSummary))));
}

void defineBiomes(Library& library) {
    library.section("Biomes");
    library.function(
        "biomeParam_nearest",
        "Written `biome(param, nearest)`: the value of a biome param in the biome that "
        "weighs most here. 3D if any of the param's values is, or in edition 1 its default, and otherwise 2D. "
        "`biome(name)` tells whether that is the biome of this name.");
    for (Type type : kAllTypes)
        library.overload(positional(type, DimRule::FirstOrFlat, {{type, "param", Role::BiomeParam}}), nearest);

    library.function(
        "biomeParam_nearestSet",
        "Written `biome(param, nearestSet)`: like `nearest`, but passes over biomes that leave the param at "
        "its default, as long as one that sets it has any weight here.");
    for (Type type : kAllTypes)
        library.overload(positional(type, DimRule::FirstOrFlat, {{type, "param", Role::BiomeParam}}), nearestSet);

    library.function(
        "biomeParam_weighted",
        "Written `biome(param, weighted, exponent)`: the mean of a param over the biomes near by, each counting "
        "by its weight to the power of `exponent`. A higher one gives sharper borders.");
    for (Type type : kNumberTypes)
        library.overload(
            positional(type, DimRule::FirstOrFlat, {{type, "param", Role::BiomeParam}, {Type::Float, "exponent"}}),
            weighted);
}

} // namespace woglac::stdlib
