#include "compiler/passes/lower.h"

#include "compiler/passes/expressions.h"
#include "compiler/passes/field_graph.h"
#include "compiler/passes/structures.h"

namespace woglac::passes {
namespace {

std::vector<Term> valuesAt(Lowering& lowering, const Wanted& wanted, Type type, const Place& place) {
    if (!wanted.expr) {
        const I32 biome = lowering.biomeAt(wanted.biomeSet, place);
        return {wanted.onlyBiome ? Term(select(biome == *wanted.onlyBiome, I32(kUndefinedBlock + 1), I32(kAir)))
                                 : Term(toFloat(biome))};
    }
    const Value value = lowering.lower(*wanted.expr, place);
    return type == Type::Block ? std::vector<Term>{lowering.blocks().idOf(value.word())} : value.list();
}

Output lowerOutput(Draft& draft, Lowering& lowering, const Wanted& wanted) {
    const Expr* expr = wanted.expr ? &draft.program.exprs[*wanted.expr] : nullptr;
    Output output{wanted.name,
                  expr               ? expr->type
                  : wanted.onlyBiome ? Type::Block
                                     : Type::Float,
                  expr ? expr->dim : draft.program.biomeSets[wanted.biomeSet].dim};
    const auto addField = [&](std::vector<Term> values) {
        Definition definition{wanted.name, std::move(values)};
        if (expr)
            definition.exprs = {*wanted.expr};
        return draft.addComputed(std::move(definition), expr ? lowering.spanOf(*wanted.expr) : Span(),
                                 output.type == Type::Block);
    };
    const bool isCoarse = draft.variant.isCoarse;
    output.field =
        addField(valuesAt(lowering, wanted, output.type, isCoarse && draft.switches.coarse ? draft.coarse : draft.own));
    if (isCoarse && !draft.switches.coarse) {
        std::vector<Term> samples(componentCount(output.type));
        for (u32 channel = 0; channel < samples.size(); ++channel)
            samples[channel] = draft.read({output.field, channel}, draft.coarse);
        output.field = addField(std::move(samples));
    }
    // Each cell of a coarse tile may lie in another chunk.
    output.dim = isCoarse && output.dim == Dim::PerChunk ? Dim::Flat : output.dim;
    return output;
}

} // namespace

void lower(Draft& draft, std::span<const Wanted> wanted) {
    draft.plan.files = draft.program.files;
    Lowering lowering(draft);
    for (const Wanted& one : wanted)
        draft.plan.outputs.push_back(lowerOutput(draft, lowering, one));
    if (!lowering.hasSpawns())
        return;
    lowerStructures(draft, lowering);
    const FieldGraph graph(draft);
    for (Output& output : draft.plan.outputs)
        output.spawns = graph.spawnsReadBy(output.field, draft.plan);
}

} // namespace woglac::passes
