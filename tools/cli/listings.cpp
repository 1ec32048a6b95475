#include "tools/cli/listings.h"

#include "compiler/codegen/jit.h"
#include "compiler/driver/function_list.h"
#include "compiler/ir/print_program.h"
#include "stdlib/library.h"
#include "tools/cli/console.h"

namespace woglac::cli {

void Listings::addTo(Command& command) {
    names_.addTo(command);
    command.flag("--functionList", "Every function, as Markdown", functions_);
    constexpr std::array<Named<Stage>, 4> kStages{
        {{"ir", Stage::Ir}, {"kernel", Stage::Kernel}, {"llvm", Stage::Llvm}, {"asm", Stage::Assembly}}};
    command.choice("--emit", "The program at a stage of compilation", kStages,
                   [this](const Named<Stage>& choice) { stage_ = choice.value; });
    std::vector<Named<std::string_view>> passes;
    for (std::string_view name : passes::passNames())
        passes.push_back({name, name});
    command.choice("--after", "With --emit kernel, the pass to stop at (default: the last)", passes,
                   [this](const Named<std::string_view>& choice) { after_ = choice.value; });
}

std::optional<int> Listings::print(const CommonFlags& common) const {
    if (functions_ + names_.exports + names_.blocks + stage_.has_value() > 1)
        throw UsageError("give only one of --functionList, --exportList, --blockList and --emit");
    if (after_ && stage_ != Stage::Kernel)
        throw UsageError("--after needs --emit kernel");
    if (functions_)
        return printResult(functionList());
    if (!names_.exports && !names_.blocks && !stage_)
        return std::nullopt;

    common.check(false);
    World world(common.withAutoMapping());
    const std::optional<std::string> text = world.isValid() ? listing(world, common.world.target) : std::nullopt;
    return report(world) ? printResult(*text) : 1;
}

std::optional<std::string> Listings::listing(World& world, const codegen::Target& target) const {
    if (!stage_)
        return names_.listOf(world);
    if (stage_ == Stage::Ir)
        return toString(world.program(), stdlib::library().signatures());
    if (stage_ == Stage::Kernel)
        return world.printAfter(after_.value_or(passes::passNames().back()));
    const std::optional<ir::Plan> plan = world.plan(world.exports());
    if (!plan)
        return std::nullopt;
    return codegen::list(*plan, target, stage_ == Stage::Llvm ? codegen::Listing::Llvm : codegen::Listing::Assembly);
}

} // namespace woglac::cli
