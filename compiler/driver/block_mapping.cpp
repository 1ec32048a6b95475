#include "compiler/driver/block_mapping.h"

#include "compiler/support/lookalikes.h"
#include "compiler/support/text.h"

#include <fmt/format.h>

namespace woglac {
namespace {

bool isUid(std::string_view text) { return text.starts_with("block.") && text != "block."; }

void refuseItem(std::string_view item, Diagnostics& diagnostics) {
    Diagnostic& error = diagnostics.error({}, "bad block mapping {:?}", item);
    error.hint("write each item as block.NAME=ID, with commas between");
    hintAtLookalike(error, item);
}

void parseItem(std::string_view item, BlockMapping& mapping, Diagnostics& diagnostics) {
    const std::size_t equals = item.find('=');
    const std::string_view uid = trimmed(item.substr(0, equals));
    if (equals == std::string_view::npos || !isUid(uid))
        return refuseItem(item, diagnostics);
    if (const std::optional<u16> id = parseWhole<u16>(trimmed(item.substr(equals + 1))))
        return mapBlock(uid, *id, mapping, diagnostics);
    Diagnostic& error = diagnostics.error({}, "bad block mapping {:?}: an ID is a whole number from 0 to 65535", item);
    hintAtLookalike(error, item);
}

std::span<const ir::BlockUid> ownUids(const ir::Program& program) {
    return std::span(program.blockUids).subspan(kFixedUids.size());
}

} // namespace

void mapBlock(std::string_view uid, u16 id, BlockMapping& mapping, Diagnostics& diagnostics) {
    if (!isUid(uid))
        return refuseItem(fmt::format("{}={}", uid, id), diagnostics);
    if (const auto* fixed = std::ranges::find(kFixedUids, uid); fixed != kFixedUids.end()) {
        const auto fixedId = fixed - kFixedUids.begin();
        if (id != fixedId)
            diagnostics.warning({}, "{} is always {}, so its mapping to {} is ignored", uid, fixedId, id);
        return;
    }
    if (id < kFixedUids.size())
        diagnostics.warning({}, "{} is mapped to {}, so it is the same as {}", uid, id, kFixedUids[id]);
    mapping[std::string(uid)] = id;
}

void parseBlockMapping(std::string_view items, BlockMapping& mapping, Diagnostics& diagnostics) {
    for (const std::string_view item : splitAtCommas(items))
        if (!item.empty())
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

BlockMapping withFixedBlocks(BlockMapping mapping, const BlockMapping& more) {
    mapping.insert(more.begin(), more.end());
    for (u16 id : {kAir, kUndefinedBlock})
        mapping.emplace(kFixedUids[id], id);
    return mapping;
}

} // namespace woglac
