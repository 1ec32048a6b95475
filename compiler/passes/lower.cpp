#include "compiler/passes/lower.h"

#include "compiler/passes/expressions.h"
#include "compiler/passes/structures.h"
#include "stdlib/biomes.h"

namespace woglac::passes {
namespace {

Output lowerOutput(Draft& draft, Lowering& lowering, const Wanted& wanted) {
    Output output{wanted.name, Type::Float, Dim::Flat};
    Definition definition{wanted.name};
    if (wanted.expr) {
        output.type = draft.program.exprs[*wanted.expr].type;
        output.dim = draft.program.exprs[*wanted.expr].dim;
        definition.values = lowering.lower(*wanted.expr, draft.own).list();
        definition.exprs = {*wanted.expr};
    } else {
        definition.values = {toFloat(stdlib::nearestBiome(lowering.biomeTile(draft.own), draft.own))};
    }
    const Span span = wanted.expr ? lowering.spanOf(*wanted.expr) : Span();
    output.field = draft.addComputed(std::move(definition), span, output.type == Type::Block);
    return output;
}

} // namespace

void lower(Draft& draft, std::span<const Wanted> wanted, std::span<const u16> blockIds) {
    draft.plan.files = draft.program.files;
    Lowering lowering(draft, blockIds);
    for (const Wanted& one : wanted)
        draft.plan.outputs.push_back(lowerOutput(draft, lowering, one));
    if (lowering.hasSpawns())
        lowerStructures(draft, lowering);
}

} // namespace woglac::passes
