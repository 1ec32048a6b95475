#include "compiler/passes/lower.h"

#include "compiler/passes/expressions.h"
#include "compiler/passes/structures.h"
#include "stdlib/biomes.h"

namespace woglac::passes {
namespace {

Output lowerOutput(Draft& draft, Lowering& lowering, const Wanted& wanted) {
    Output output{wanted.name, Type::Float, Dim::Flat, 0};
    Value value;
    if (wanted.expr) {
        output.type = draft.plan.program->exprs[*wanted.expr].type;
        output.dim = draft.plan.program->exprs[*wanted.expr].dim;
        value = lowering.lower(*wanted.expr, draft.own);
    } else {
        value = toFloat(stdlib::nearestBiome(lowering.biomeTile(draft.own), draft.own));
    }
    output.field =
        draft.addComputed(wanted.name, {value.terms().begin(), value.terms().end()}, output.type == Type::Block);
    draft.plan.fields[output.field].isCached = false;
    return output;
}

} // namespace

void lower(Draft& draft, std::span<const Wanted> wanted, std::span<const u16> blockIds) {
    Lowering lowering(draft, blockIds);
    for (const Wanted& one : wanted)
        draft.plan.outputs.push_back(lowerOutput(draft, lowering, one));
    if (lowering.hasSpawns())
        lowerStructures(draft, lowering);
}

} // namespace woglac::passes
