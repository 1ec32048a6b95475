#include "tools/cli/listings.h"

#include "compiler/codegen/jit.h"
#include "compiler/driver/function_list.h"
#include "compiler/ir/print_program.h"
#include "stdlib/library.h"
#include "tools/cli/console.h"

#include <fmt/format.h>

#include <set>

namespace woglac::cli {
namespace {

std::string exportList(const ir::Program& program) {
    std::string text;
    for (const auto& [name, expr] : program.exports)
        text += fmt::format("{}: {}\n", name, nameOf(program.exprs[expr].type));
    return text;
}

std::string blockList(const World& world) {
    std::set<std::string> lines;
    for (const ir::BlockUid& block : world.program().blockUids)
        if (world.mapping().contains(block.uid))
            lines.insert(block.uid + "\n");
    return fmt::to_string(fmt::join(lines, ""));
}

} // namespace

void Listings::addTo(Command& command) {
    command.heading("Print something instead of serving");
    command.flag("--functionList", "Every function, as Markdown", functions_);
    command.flag("--exportList", "The program's exports and their types", exports_);
    command.flag("--blockList", "The block UIDs that need a mapping", blocks_);
    constexpr std::array<Named<Stage>, 4> kStages{
        {{"ir", Stage::Ir}, {"kernel", Stage::Kernel}, {"llvm", Stage::Llvm}, {"asm", Stage::Assembly}}};
    command.choice("--emit", "The program at a stage of compilation", kStages,
                   [this](const Named<Stage>& choice) { stage_ = choice.value; });
}

std::optional<int> Listings::print(const CommonFlags& common) const {
    if (functions_ + exports_ + blocks_ + stage_.has_value() > 1)
        throw UsageError("give only one of --functionList, --exportList, --blockList and --emit");
    if (functions_)
        return printResult(functionList());
    if (!exports_ && !blocks_ && !stage_)
        return std::nullopt;

    common.check(false);
    World world(common.withAutoMapping());
    const std::optional<ir::Plan> plan =
        world.isValid() && stage_ > Stage::Ir ? world.plan(world.exports()) : std::nullopt;
    if (!report(world))
        return 1;
    if (!stage_)
        return printResult(exports_ ? exportList(world.program()) : blockList(world));
    if (!plan)
        return printResult(toString(world.program(), stdlib::library().signatures()));
    if (stage_ == Stage::Kernel)
        return printResult(toString(*plan));
    return printResult(codegen::list(plan->kernels, common.world.target,
                                     stage_ == Stage::Llvm ? codegen::Listing::Llvm : codegen::Listing::Assembly));
}

} // namespace woglac::cli
