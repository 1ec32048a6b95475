// The part of `Lowering` for `findZ` and `stepsTo`. The runtime does both, on a stored mask.
#include "compiler/passes/expressions.h"

namespace woglac::passes {

MaskTest Lowering::testOf(ExprId condition, const Place& home) {
    // Others are likelier to read the mask than its opposite.
    const Mask mask = lower(condition, home).mask();
    return {store(condition, mask.is(Op::Not) ? mask.arg(0) : Term(mask)).field, !mask.is(Op::Not)};
}

F32 Lowering::findZ(ExprId call, const std::array<ExprId, 3>& args, const Place& place) {
    // The columns of a coarse tile have a field of their own, whose mask has every height.
    const bool isInCoarseTile = samePosition(place.position, draft_.coarse.position, 2);
    const Place home =
        isInCoarseTile ? Place::at({place.position[0], place.position[1], draft_.own.position[2]}) : draft_.own;
    const auto end = [&](ExprId expr) { return toInt(floor(lower(expr, home.projected(Dim::Flat)).number())); };
    const std::vector<Term> all{lower(args[0], home).mask(), end(args[1]), end(args[2])};

    const auto [entry, isNew] = provided_.try_emplace({program_.exprs[call].index, idsIn(draft_.graph, all)});
    if (isNew) {
        const Variance variance = all[0].variance() | all[1].variance() | all[2].variance();
        const FieldId ends = draft_.addComputed(
            {.name = "ends of " + describeCall(call), .values = {all[1], all[2]}, .exprs = {args[1], args[2]}},
            spanOf(call));
        entry->second = draft_.addField({.source = HeightSearch{testOf(args[0], home), ends},
                                         .usesFrame = (variance & varies::kFrame) != 0,
                                         .isCoarse = (variance & varies::kCoarse) != 0,
                                         .channels = {channelFor(Kind::F32, false)},
                                         .name = describeCall(call),
                                         .span = spanOf(call)});
    }
    return F32(draft_.read({entry->second, 0}, isInCoarseTile ? draft_.own : place));
}

I32 Lowering::scan(ExprId call, ExprId condition, i32 reach, const Place& place) {
    const std::vector<Term> all{lower(condition, draft_.own).mask(), I32(reach)};
    const auto [entry, isNew] = provided_.try_emplace({program_.exprs[call].index, idsIn(draft_.graph, all)});
    if (isNew)
        entry->second = draft_.addField({.source = Steps{testOf(condition, draft_.own), reach},
                                         .shape = Shape::Solid,
                                         .usesFrame = (all[0].variance() & varies::kFrame) != 0,
                                         .channels = {{Kind::I32, Storage::Half}},
                                         .name = describeCall(call),
                                         .span = spanOf(call)});
    return I32(draft_.read({entry->second, 0}, place));
}

} // namespace woglac::passes
