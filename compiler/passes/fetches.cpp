#include "compiler/passes/fetches.h"

#include "compiler/passes/field_graph.h"
#include "compiler/passes/rewriter.h"

namespace woglac::passes {
namespace {

class Fetcher {
public:
    explicit Fetcher(Draft& draft) : draft_(draft) {}

    Term lower(Term original, Term value) {
        if (value.isConstant() || original.node().op != value.node().op)
            return value;
        if (isAssumption(value.node().op))
            return value.arg(0);
        if (value.is(Op::Sparse)) {
            const auto unlowered = operands_.find(original.arg(0).id());
            if (unlowered != operands_.end())
                return lowerLeaf(unlowered->second, value.node().as<Array>());
            return selectTerm(isNeededHere(value.node().as<Array>()), value.arg(0), Term(value.kind(), 0));
        }
        if (!value.is(Op::Sample) && !value.is(Op::Lanewise))
            return value;
        operands_.emplace(original.id(), value);
        return lowerLeaf(value, std::nullopt);
    }

private:
    /// Where in the verdicts the bricks lie that need a value, unless all may.
    using Need = std::optional<Array>;

    std::array<I32, 2> wordsOf(Need need) {
        const Ptr wanted(make(&draft_.graph, {Op::Wanted, Kind::Ptr}));
        const auto word = [&](std::size_t offset) {
            return load<I32>(wanted, offset) & (need ? load<I32>(draft_.verdicts(), need->offset + offset) : I32(~0u));
        };
        return {word(0), word(sizeof(u32))};
    }

    Mask isNeededHere(Need need) {
        if (!need)
            return true;
        return load<Mask>(draft_.verdicts(), need->offset, I32(make(&draft_.graph, {Op::Brick, Kind::I32})),
                          Storage::Bit);
    }

    Term lowerLeaf(Term leaf, Need need) {
        if (leaf.is(Op::Sample))
            return fetch(leaf, need);
        if (draft_.switches.tables && draft_.coversTile(leaf, draft_.own))
            return tabulatedPerlin(leaf, need);
        if (draft_.switches.tables && leaf.node().as<RoutineId>() == RoutineId::perlin3D &&
            draft_.coversTile(leaf, draft_.coarse))
            return tabulatedPerlin(leaf, need);
        return selectTerm(isNeededHere(need), leaf, Term(leaf.kind(), 0));
    }

    Term tabulatedPerlin(Term noise, Need need) {
        const auto& [x, y, z] = draft_.own.origin;
        if (noise.node().as<RoutineId>() == RoutineId::perlin2D)
            return load<F32>(prepare(draft_.graph, RoutineId::perlin2DTile, {x, y, noise.arg(2), noise.arg(3)}), 0,
                             draft_.own.cell(Shape::Flat));
        const auto [low, high] = wordsOf(need);
        const Term seed = noise.arg(3), scale = noise.arg(4);
        const Ptr tile =
            (noise.variance() & varies::kCoarse) == 0
                ? prepare(draft_.graph, RoutineId::perlin3DTile, {x, y, z, seed, scale, low, high})
                : prepare(draft_.graph, RoutineId::perlin3DCoarse,
                          {x, y, z, seed, scale, low, high, draft_.step(0), draft_.step(1), draft_.step(2)});
        return load<F32>(tile, 0, draft_.own.cell(Shape::Solid));
    }

    Term fetch(Term sample, Need need) {
        const auto from = sample.node().as<ChannelRef>();
        const Field& field = draft_.plan.fields[from.field];
        const Position position{I32(sample.arg(0)), I32(sample.arg(1)), I32(sample.arg(2))};
        const Mask isWanted(sample.arg(3));
        const auto loadFrom = [&](const Position& start, const Place& place, bool takesBricks) {
            const Channel& channel = field.channels[from.channel];
            const std::array bricks = takesBricks ? wordsOf(need) : std::array{I32(~0u), I32(~0u)};
            return make(nullptr, {Op::Load, channel.kind, Array{channel.storage, channel.offset}},
                        {draft_.window(from.field, start, isWanted, bricks), place.cell(field.shape)});
        };

        const Access access = draft_.graph.accessOf(sample.node());
        if (access == Access::OwnCell || (access == Access::Shifted && draft_.switches.windows))
            return loadFrom(draft_.windowStartOf(sample), draft_.own, field.growsByBricks());
        // A gather computes no more of a partial tile than its cells lie in.
        if (access == Access::OneChunk && !field.isPartial()) {
            const Place place = Place::at(position);
            return loadFrom(place.origin, place, false);
        }
        const Term gathered = make(&draft_.graph, {Op::Gather, sample.kind(), from},
                                   {position[0], position[1], position[2], isWanted && isNeededHere(need)});
        return selectTerm(isNeededHere(need), gathered, Term(sample.kind(), 0));
    }

    Draft& draft_;
    ValueMap<Term> operands_; ///< Each read and routine, on its lowered operands.
};

} // namespace

void chooseFetches(Draft& draft) {
    Fetcher fetcher(draft);
    Rewriter rewrite({.finish = [&](Term original, Term value) { return fetcher.lower(original, value); },
                      .labels = draft.labelsToKeep()});
    for (KernelId kernel : FieldGraph(draft).liveKernels())
        draft.definitions[kernel].values = rewrite(draft.definitions[kernel].values);
}

} // namespace woglac::passes
