#include "compiler/driver/compilation.h"

#include "compiler/support/hash.h"
#include "compiler/support/stack.h"

namespace woglac {

Compilation::Compilation(CompileOptions options) : options_(std::move(options)), analysis_(analyse(options_.source)) {
    const bool isChecked = isValid();
    for (const auto& [uid, id] : options_.blockIds)
        mapBlock(uid, id, mapping_, analysis_.diagnostics);
    for (const std::string& items : options_.blockMappings)
        parseBlockMapping(items, mapping_, analysis_.diagnostics);
    if (!isChecked)
        return;
    coverStates(program(), mapping_);
    if (options_.autoMapping)
        addedMapping_ = completeMapping(program(), mapping_);
    // After a bad item, the UID that it was meant to map would only be reported again.
    if (isValid())
        blockIds_ = blockIdsOf(program(), mapping_, analysis_.diagnostics);
    if (isValid())
        withStack([&] { check::judge(analysis_.awaitingIds, program(), blockIds_, analysis_.diagnostics); });
}

std::vector<passes::Wanted> Compilation::exports() const {
    std::vector<passes::Wanted> wanted;
    for (const ir::Export& exported : program().exports)
        wanted.push_back({exported.name, exported.expr});
    return wanted;
}

template <class Run>
auto Compilation::runPasses(std::vector<passes::Wanted> wanted, ir::Variant variant, Run run) {
    const passes::PlanOptions options{hash::worldSeed(options_.seed),
                                      blockIds_,
                                      std::move(wanted),
                                      options_.switches,
                                      variant,
                                      options_.explains,
                                      options_.verifies};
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

} // namespace woglac
