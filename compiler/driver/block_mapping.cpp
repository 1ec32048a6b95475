#include "compiler/driver/block_mapping.h"

#include "compiler/support/text.h"

#include <fmt/format.h>

#include <ranges>

namespace woglac {
namespace {

void parseItem(std::string_view item, BlockMapping& mapping, Diagnostics& diagnostics) {
    const std::size_t equals = item.find('=');
    const std::string_view uid = trimmed(item.substr(0, equals));
    if (equals == std::string_view::npos || !uid.starts_with("block.") || uid == "block.") {
        diagnostics.error({}, "bad block mapping {:?}", item)
            .hint("write each item as block.NAME=ID, with commas between");
        return;
    }
    const std::optional<u16> id = parseWhole<u16>(trimmed(item.substr(equals + 1)));
    if (!id) {
        diagnostics.error({}, "bad block mapping {:?}: an ID is a whole number from 0 to 65535", item);
    } else if (const auto* fixed = std::ranges::find(kFixedUids, uid); fixed != kFixedUids.end()) {
        if (*id != fixed - kFixedUids.begin())
            diagnostics.warning({}, "{} is always {}, so its mapping to {} is ignored", uid, fixed - kFixedUids.begin(),
                                *id);
    } else {
        if (*id < kFixedUids.size())
            diagnostics.warning({}, "{} is mapped to {}, so it is the same as {}", uid, *id, kFixedUids[*id]);
        mapping[std::string(uid)] = *id;
    }
}

std::span<const ir::BlockUid> ownUids(const ir::Program& program) {
    return std::span(program.blockUids).subspan(kFixedUids.size());
}

} // namespace

void parseBlockMapping(std::string_view items, BlockMapping& mapping, Diagnostics& diagnostics) {
    for (const auto part : std::views::split(items, ','))
        if (const std::string_view item = trimmed({part.begin(), part.end()}); !item.empty())
            parseItem(item, mapping, diagnostics);
}

BlockMapping completeMapping(const ir::Program& program, BlockMapping& mapping) {
    std::set<std::string> unmapped;
    for (const ir::BlockUid& block : ownUids(program))
        if (!mapping.contains(block.uid))
            unmapped.insert(block.uid);
    return mapToFreeIds(unmapped, mapping);
}

std::vector<u16> blockIdsOf(const ir::Program& program, const BlockMapping& mapping, Diagnostics& diagnostics) {
    std::vector<u16> ids{kAir, kUndefinedBlock};
    for (const auto& [uid, firstUse] : ownUids(program)) {
        const auto found = mapping.find(uid);
        ids.push_back(found != mapping.end() ? found->second : kUndefinedBlock);
        if (found == mapping.end())
            diagnostics.error(firstUse, "{} has no ID in the block mapping", uid)
                .hint("add -m {}=ID, or use --autoMapping", uid);
    }
    return ids;
}

std::string toString(const BlockMapping& mapping) {
    std::string text;
    for (const auto& [uid, id] : mapping)
        text += fmt::format("{}{}={}", text.empty() ? "" : ",", uid, id);
    return text;
}

} // namespace woglac
