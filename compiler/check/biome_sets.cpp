#include "compiler/check/passes.h"

namespace woglac::check {

void assignBiomeSets(Context& context) {
    ir::Program& program = context.program;
    std::map<const Symbol*, u32> sets;
    const auto setAround = [&](const Symbol* symbol) {
        for (; symbol; symbol = symbol->parent) {
            if (symbol->kind != Kind::Namespace || !context.biomeSetNamespaces.contains(symbol->index))
                continue;
            const auto [entry, isNew] = sets.try_emplace(symbol, program.biomeSets.size());
            if (isNew)
                program.biomeSets.push_back({symbol->path()});
            return entry->second;
        }
        return 0u;
    };
    for (u32 index = 0; index < program.biomes.size(); ++index) {
        program.biomes[index].set = setAround(context.biomeSymbols[index]);
        program.biomeSets[program.biomes[index].set].biomes.push_back(index);
    }

    const auto titleOf = [&](u32 set) {
        return set == 0 ? std::string("the grid") : fmt::format("the set '{}'", program.biomeSets[set].path);
    };
    for (u32 index = 0; index < program.biomeParams.size(); ++index) {
        ir::BiomeParam& param = program.biomeParams[index];
        param.set = setAround(context.biomeParamSymbols[index]);
        if (sets.empty())
            continue;
        for (u32 biome = 0; biome < param.values.size(); ++biome)
            if (const u32 set = program.biomes[biome].set; param.values[biome] && set != param.set)
                context.diagnostics
                    .error(context.biomeSymbols[biome]->span,
                           "the biome '{}' belongs to {}, but sets '{}', a param of {}", program.biomes[biome].path,
                           titleOf(set), param.path, titleOf(param.set))
                    .hint("declare a biome param for each set, among its biomes");
    }

    if (context.symbols.hasLostNames())
        return;
    std::set<u32> reported;
    for (ExprId id = 0; id < program.exprs.size(); ++id) {
        if (program.exprs[id].kind != ir::ExprKind::BiomeParam)
            continue;
        const u32 set = program.biomeParams[program.exprs[id].index].set;
        if (program.biomeSets[set].biomes.empty() && reported.insert(set).second)
            context.diagnostics
                .error(program.spans[id], "a biome param is read, but {} has no biome",
                       program.biomes.empty() ? "the program" : titleOf(set))
                .hint("declare one, as in 'biome plains;'");
    }
}

} // namespace woglac::check
