#include "tools/cli/name_lists.h"

#include <fmt/format.h>

#include <set>

namespace woglac::cli {
namespace {

std::string exportList(const Servable& world) {
    std::string text;
    for (const ir::Synopsis::Export& exported : world.synopsis().exports)
        text += fmt::format("{}: {}\n", exported.name, nameOf(exported.type));
    return text;
}

std::string blockList(const Servable& world) {
    std::set<std::string> lines;
    for (const ir::BlockUid& block : world.synopsis().blockUids)
        if (world.blocks().mapping.contains(block.uid))
            lines.insert(block.uid + "\n");
    return fmt::to_string(fmt::join(lines, ""));
}

} // namespace

void NameLists::addTo(Command& command) {
    command.heading("Print something instead of serving");
    command.flag("--exportList", "The program's exports and their types", exports);
    command.flag("--blockList", "The block UIDs that need a mapping", blocks);
}

std::string NameLists::listOf(const Servable& world) const { return exports ? exportList(world) : blockList(world); }

} // namespace woglac::cli
