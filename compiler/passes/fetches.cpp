#include "compiler/passes/fetches.h"

#include "compiler/passes/field_graph.h"
#include "compiler/passes/rewriter.h"

namespace woglac::passes {
namespace {

Term fetch(Draft& draft, Term sample) {
    const auto from = sample.node().as<ChannelRef>();
    const Field& field = draft.plan.fields[from.field];
    const Position position{I32(sample.arg(0)), I32(sample.arg(1)), I32(sample.arg(2))};
    const Mask isWanted(sample.arg(3));
    const auto loadFrom = [&](const Position& start, const Place& place) {
        const Channel& channel = field.channels[from.channel];
        return make(nullptr, {Op::Load, channel.kind, Array{channel.storage, channel.offset}},
                    {draft.window(from.field, start, isWanted), place.cell(field.shape)});
    };

    const Access access = draft.graph.accessOf(sample.node());
    if (access == Access::OwnCell || access == Access::OneChunk) {
        const Place place = Place::at(position);
        return loadFrom(place.origin, place);
    }
    if (access == Access::Shifted && draft.switches.windows) {
        Position start = draft.own.origin;
        for (int axis = 0; axis < 3; ++axis)
            if (position[axis].is(Op::IAdd))
                start[axis] = start[axis] + I32(position[axis].arg(1));
        return loadFrom(start, draft.own);
    }
    return make(&draft.graph, {Op::Gather, sample.kind(), from}, {position[0], position[1], position[2], isWanted});
}

} // namespace

void chooseFetches(Draft& draft) {
    Rewriter rewrite({.finish = [&](Term, Term value) {
        if (!value.isConstant() && isAssumption(value.node().op))
            return value.arg(0);
        return value.is(Op::Sample) ? fetch(draft, value) : value;
    }});
    for (KernelId kernel : FieldGraph(draft).liveKernels())
        draft.definitions[kernel].values = rewrite(draft.definitions[kernel].values);
}

} // namespace woglac::passes
