#include "stdlib/native/voronoi.h"
#include "compiler/support/hash.h"
#include "stdlib/families.h"
#include "stdlib/lattice.h"

namespace woglac::stdlib {
namespace {

using native::kSiteCount;
using Sites = native::VoronoiSites;

using Mode = native::VoronoiMode;
using enum native::VoronoiMode;

/// The sites that can matter to the cells, each given by its index.
struct SiteList {
    I32 count;
    std::function<F32(I32 site, int axis)> term; ///< What one axis adds to the distance, before the root.
    std::function<F32(I32 site)> colour;
};

F32 termOf(F32 offset, F32 exponent) { return exponent.known() == 2.0f ? offset * offset : pow(abs(offset), exponent); }

/// `prunable` is the exponent, or NaN if all sites count.
SiteList sitesOfColumn(Environment& environment, I32 seed, I32 scale, F32 exponent, F32 prunable, bool isColoured) {
    constexpr std::size_t kAxisBytes = kSiteCount * sizeof(u32);
    const ir::Place& place = environment.place();
    const bool hasTerms = environment.tabulates() && native::isTameExponent(exponent.known().value_or(0)) &&
                          exponent.known() != 1.0f && exponent.known() != 2.0f;
    const ir::Ptr sites =
        prepare(environment.graph(), RoutineId::voronoiSites,
                {seed, scale, place.origin[0], place.origin[1], prunable, hasTerms ? exponent : F32(NAN)});
    const auto term = [=, &place](I32 site, int axis) {
        constexpr u32 kSiteBytes = sizeof(Sites::terms[0][0]);
        if (hasTerms)
            return ir::load<F32>(ir::offset(sites, site * kSiteBytes),
                                 offsetof(Sites, terms) + axis * sizeof(Sites::terms[0]), place.local[axis]);
        return termOf(inCell(sites, axis * sizeof(LatticeAxis), place.local[axis]).fraction -
                          ir::load<F32>(sites, offsetof(Sites, positions) + axis * kAxisBytes, site),
                      exponent);
    };
    SiteList list{ir::load<I32>(sites, offsetof(Sites, count)), term};
    if (isColoured) {
        const ir::Ptr colours = tabulate(environment.graph(), kSiteCount, [&](I32 site) {
            const auto along = [&](int axis) {
                return ir::load<I32>(sites, offsetof(Sites, colourPositions) + axis * kAxisBytes, site);
            };
            return environment.sample(4, {along(0), along(1), 0}).number();
        });
        list.colour = [colours](I32 site) { return ir::load<F32>(colours, 0, site); };
    }
    return list;
}

/// What `RoutineId::voronoiSites` finds for a column, for each cell by itself.
SiteList sitesOfEachCell(Environment& environment, const std::optional<Value>& at, I32 seed, I32 scale, F32 exponent,
                         bool isColoured) {
    const ir::Position block = at ? blockAt(*at) : environment.place().position;
    std::array own{inCell(block[0], scale), inCell(block[1], scale)};
    for (int axis = 0; axis < 2 && at; ++axis)
        own[axis].fraction = own[axis].fraction + ((*at)[axis] - floor((*at)[axis])) / (toFloat(scale) * 16.0f);
    const auto step = [](I32 site, int axis) {
        const I32 row = (site * 13) >> 6; // A fifth, up to 24.
        return (axis == 0 ? site - row * 5 : row) - 2;
    };
    const auto cell = [=](I32 site, int axis) { return own[axis].cell + step(site, axis); };
    SiteList list{kSiteCount, [=](I32 site, int axis) {
                      const I32 random = hash::of(seed, cell(site, 0), cell(site, 1));
                      const F32 position = toFloat(step(site, axis)) + unit(axis == 0 ? random : random >> 16);
                      return termOf(own[axis].fraction - position, exponent);
                  }};
    if (isColoured)
        list.colour = [=, &environment](I32 site) {
            const auto along = [&](int axis) { return (cell(site, axis) * scale + kLatticeBias) * 16; };
            return environment.sample(4, {along(0), along(1), 0}).number();
        };
    return list;
}

Value voronoi(Call& call, const std::optional<Value>& at, bool isColoured) {
    Environment& environment = call.environment();
    ir::Graph& graph = environment.graph();
    const I32 mode = toInt(call[2].number());
    const auto is = [&](Mode other) { return mode == static_cast<i32>(other); };
    const F32 exponent = call[3].number();

    // A blend takes in every site: even one without weight spreads a colour that is not finite.
    const F32 prunable =
        exponent.isUniform() ? ir::select(is(kBlend) || is(kBorderBlend), F32(NAN), exponent) : F32(NAN);
    const bool hasTables = environment.tabulates() && native::isTameExponent(exponent.known().value_or(0));
    const I32 seed = hash::step(seedBits(call[1]), environment.worldSeed()), scale = chunksPerCell(call[0]);
    const SiteList sites = !at && environment.place().isInOneColumn()
                               ? sitesOfColumn(environment, seed, scale, exponent, prunable, isColoured)
                               : sitesOfEachCell(environment, at, seed, scale, exponent, isColoured);
    const I32 count = sites.count;

    const auto sumFor = [&](I32 site) { return sites.term(site, 0) + sites.term(site, 1); };
    const auto root = [&](F32 sum) { return exponent.known() == 2.0f ? sqrt(sum) : pow(sum, 1.0f / exponent); };
    const auto distanceTo = [&](I32 site) { return root(sumFor(site)); };
    const auto colourOf = [&](I32 site) { return isColoured ? sites.colour(site) : F32(0.0f); };

    // Where the root never falls, the two least sums give the two least distances.
    const F32 far = hasTables ? INFINITY : 2.0f;
    const std::vector<Term> least = repeat(graph, count, {far, far}, [&](I32 site, std::span<const Term> so) {
        const F32 next = hasTables ? sumFor(site) : distanceTo(site), first(so[0]), second(so[1]);
        return std::vector<Term>{min(first, next), min(second, max(next, first))};
    });
    // A distance is never negative, and one that is NaN is passed over.
    const auto distance = [&](int rank) {
        return assumeRange(hasTables ? min(2.0f, root(F32(least[rank]))) : F32(least[rank]), 0.0f, 2.0f);
    };
    const F32 d1 = distance(0), d2 = distance(1);

    const auto nearestColour = [&] {
        return F32(repeat(graph, count, {F32(2.0f), F32(0.0f)}, [&](I32 site, std::span<const Term> so) {
            const F32 next = distanceTo(site), best(so[0]);
            return std::vector<Term>{min(best, next), ir::select(next < best, colourOf(site), F32(so[1]))};
        })[1]);
    };

    const auto blend = [&](F32 factor) {
        const std::vector<Term> sums =
            repeat(graph, count, {F32(0.0f), F32(0.0f)}, [&](I32 site, std::span<const Term> so) {
                const F32 weight = max(0.0f, 1.42f - distanceTo(site));
                return std::vector<Term>{F32(so[0]) + colourOf(site) * factor * weight, F32(so[1]) + weight};
            });
        return F32(sums[0]) / F32(sums[1]);
    };

    F32 result = 0.0f;
    const auto offer = [&](Mode other, const auto& value) {
        if (!is(other).isAlways(false))
            result = ir::select(is(other), value(), result);
    };
    offer(kEdge, [&] { return d2 - d1; });
    offer(kNearest, [&] { return d1; });
    offer(kRatio, [&] { return d1 / d2; });
    offer(kBlend, [&] { return blend(1.0f); });
    offer(kNearestColour, nearestColour);
    offer(kBorderBlend, [&] { return blend(d1 / d2); });
    return result;
}

Value voronoi3D(Call& call, const std::optional<Value>& at) {
    Environment& environment = call.environment();
    const Value q = inCells(at.value_or(toFloats(environment.place().position)), call[0].number());
    return ir::lanewise(
        RoutineId::voronoi3D,
        {q[0], q[1], q[2], hash::of(I32(0), environment.worldSeed(), seedBits(call[1])), toInt(call[2].number())});
}

} // namespace

void defineVoronoi(Library& library) {
    const auto parametersWith = [](std::vector<float> modes) {
        const ir::StatedValues stated{.choices = std::move(modes),
                                      .otherwise = "a mode loses its fraction, and any other gives 0 everywhere"};
        return std::vector<Parameter>{
            scaleParameter(), seedParameter(), {Type::Float, "mode", Role::Once, stated}, {Type::Float, "exponent"}};
    };
    std::vector<Parameter> parameters = parametersWith({kEdge, kNearest, kRatio});
    library.function(
        "voronoi2D",
        "Cell noise, from one random site in each square of `scale` chunks. With `d1` and `d2` the distances to "
        "the two nearest sites, in squares and at most 2, mode 0 gives `d2 - d1`, which is 0 on the borders, "
        "mode 1 gives `d1`, and mode 2 gives `d1 / d2`. `exponent` picks the metric, as in `lengthExp`. It keeps its "
        "detail all over the world. " +
            noteOnAt(2));
    overloadNoise(library, 2, parameters,
                  [](Call& call, const std::optional<Value>& at) { return voronoi(call, at, false); });

    parameters = parametersWith({kEdge, kNearest, kRatio, kBlend, kNearestColour, kBorderBlend});
    parameters.push_back({Type::Float, "colour", Role::SampledLow});
    library
        .function("voronoi2DColored",
                  "`voronoi2D` where each site also has a value of `colour`. Mode 10 blends the colours of the sites "
                  "near by, mode 11 gives the nearest site's, and mode 12 is the blend times `d1 / d2`. 2D.")
        .overload(positional(Type::Float, DimRule::Flat, parameters),
                  [](Call& call) { return voronoi(call, std::nullopt, true); });

    parameters = parametersWith({kEdge, kNearest, kRatio, kNearestColour});
    parameters.front() = {Type::Float, "scale", Role::Once};
    parameters.pop_back();
    library.function(
        "voronoi3D",
        "Cell noise, from one random site in each cube of `scale` chunks. Any scale is allowed. Modes 0, 1 "
        "and 2 are those of `voronoi2D` with straight distances, and mode 11 gives a number from 0 to 1 that "
        "belongs to the nearest site. It keeps its detail to about 2^22 blocks from the origin. " +
            noteOnAt(3));
    overloadNoise(library, 3, parameters, voronoi3D);
}

} // namespace woglac::stdlib
