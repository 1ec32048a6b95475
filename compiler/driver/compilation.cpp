#include "compiler/driver/compilation.h"

#include "compiler/driver/fingerprint.h"
#include "compiler/support/hash.h"
#include "compiler/support/stack.h"

namespace woglac {

Compilation::Compilation(CompileOptions options) : options_(std::move(options)), analysis_(analyse(options_.source)) {
    blocks_ =
        mapBlocks(options_, isValid() ? program().blockUids : std::span<const ir::BlockUid>(), analysis_.diagnostics);
    if (isValid())
        withStack([&] { check::judge(analysis_.awaitingIds, program(), blocks_.ids, analysis_.diagnostics); });
}

ir::Synopsis Compilation::synopsis() const {
    ir::Synopsis synopsis{.blockUids = program().blockUids};
    for (const auto& [name, expr] : program().exports)
        synopsis.exports.push_back({name, program().exprs[expr].type, program().exprs[expr].dim});
    for (const ir::Biome& biome : program().biomes)
        synopsis.biomes.push_back(biome.path);
    return synopsis;
}

std::vector<passes::Wanted> Compilation::exports() const {
    std::vector<passes::Wanted> wanted;
    for (const ir::Export& exported : program().exports)
        wanted.push_back({exported.name, exported.expr});
    return wanted;
}

std::vector<passes::Wanted> Compilation::inputs() const {
    std::vector<passes::Wanted> wanted;
    for (const ir::Variable& variable : program().variables)
        if (variable.isInput && !program().exprs[variable.value].usesFrame)
            wanted.push_back({variable.path, variable.value});
    return wanted;
}

std::optional<Span> Compilation::needOfIds() const {
    const check::KnownValues& awaiting = analysis_.awaitingIds;
    if (!awaiting.arguments.empty())
        return awaiting.arguments.front().span;
    if (!awaiting.calls.empty())
        return awaiting.calls.front().span;
    if (!awaiting.blockStatements.empty())
        return awaiting.blockStatements.front().span;
    return std::nullopt;
}

passes::PlanOptions Compilation::planOptions(std::vector<passes::Wanted> wanted, ir::Variant variant) const {
    const bool bakes = options_.switches.baking || needOfIds();
    return {.worldSeed = hash::worldSeed(options_.seed),
            .blockIds = blocks_.ids,
            .wanted = std::move(wanted),
            .switches = options_.switches,
            .variant = variant,
            .explains = options_.explains,
            .verifies = options_.verifies,
            .isOpen = !bakes};
}

template <class Run>
auto Compilation::runPasses(std::vector<passes::Wanted> wanted, ir::Variant variant, Run run) {
    const passes::PlanOptions options = planOptions(std::move(wanted), variant);
    std::optional<decltype(run(options))> result;
    try {
        result = withStack([&] { return run(options); });
    } catch (const ProgramTooLarge& refusal) {
        analysis_.diagnostics.error(refusal.span, "{}", refusal.what()).hint("{}", refusal.hint);
    }
    return result;
}

std::optional<ir::Plan> Compilation::plan(std::vector<passes::Wanted> wanted, ir::Variant variant) {
    return runPasses(std::move(wanted), variant,
                     [&](const auto& options) { return passes::makePlan(program(), options); });
}

std::optional<std::vector<std::pair<float, float>>> Compilation::boundsOf(ir::ExprId value) {
    return runPasses({{"bounded", value}}, {},
                     [&](const auto& options) { return passes::findBounds(program(), options); });
}

std::optional<std::string> Compilation::printAfter(std::string_view pass) {
    return runPasses(exports(), {}, [&](const auto& options) { return passes::printAfter(pass, program(), options); });
}

/// As in the executable, a variant that passes a limit fails only the requests for it.
void Compilation::addVariant(ir::Variant variant, ir::Bundle& bundle) {
    try {
        bundle.plans[variant.number()] =
            withStack([&] { return passes::makePlan(program(), planOptions(exports(), variant)); });
    } catch (const ProgramTooLarge& refusal) {
        bundle.refusals[variant.number()] = refusal.what();
        analysis_.diagnostics.warning(refusal.span, "{} requests will fail: {}", variant.isCoarse ? "coarse" : "bare",
                                      refusal.what());
    }
}

std::optional<ir::Bundle> Compilation::bundle() {
    assert(!options_.switches.baking);
    if (const std::optional<Span> span = needOfIds()) {
        analysis_.diagnostics
            .error(*span, "this constant depends on whether two blocks have one ID, which a built world learns only "
                          "when it starts")
            .hint("choose by an input of type Bool instead of comparing blocks");
        return std::nullopt;
    }
    ir::Bundle bundle{.synopsis = synopsis(), .settings = options_.source.lastSettings(), .digest = digestOf(*this)};
    for (const std::string& path : program().files)
        bundle.files.push_back(std::filesystem::path(path).filename().string());

    std::optional<ir::Plan> plain = plan(exports()), ofInputs = plain ? plan(inputs()) : std::nullopt;
    if (!ofInputs)
        return std::nullopt;
    addVariant({.isCoarse = true}, bundle);
    if (plain->hasSpawns())
        for (const bool isCoarse : {false, true})
            addVariant({.isCoarse = isCoarse, .isBare = true}, bundle);
    bundle.plans.front() = std::move(*plain);
    bundle.plans[ir::Bundle::kInputs] = std::move(*ofInputs);
    return bundle;
}

} // namespace woglac
