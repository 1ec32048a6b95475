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
    program_ = std::make_shared<const ir::Program>(*std::exchange(analysis_.program, std::nullopt));
    if (options_.autoMapping)
        addedMapping_ = completeMapping(*program_, mapping_);
    // After a bad item, the UID that it was meant to map would only be reported again.
    if (isValid())
        blockIds_ = blockIdsOf(*program_, mapping_, analysis_.diagnostics);
    if (isValid())
        withStack([&] { check::judge(analysis_.awaitingIds, *program_, blockIds_, analysis_.diagnostics); });
}

std::vector<passes::Wanted> Compilation::exports() const {
    std::vector<passes::Wanted> wanted;
    for (const ir::Export& exported : program_->exports)
        wanted.push_back({exported.name, exported.expr});
    return wanted;
}

std::optional<ir::Plan> Compilation::plan(std::vector<passes::Wanted> wanted) {
    try {
        return withStack([&] {
            return passes::makePlan(program_,
                                    {hash::worldSeed(options_.seed), blockIds_, std::move(wanted), options_.switches});
        });
    } catch (const ProgramTooLarge& refusal) {
        analysis_.diagnostics.error(refusal.span, "{}", refusal.what()).hint("{}", refusal.hint);
        return std::nullopt;
    }
}

} // namespace woglac
