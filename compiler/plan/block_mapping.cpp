#include "compiler/plan/block_mapping.h"

#include "compiler/support/block_states.h"
#include "compiler/support/lookalikes.h"
#include "compiler/support/text.h"

#include <fmt/format.h>

namespace woglac {
namespace {

void refuseItem(std::string_view item, Diagnostics& diagnostics) {
    Diagnostic& error = diagnostics.error({}, "bad block mapping {:?}", item);
    error.hint("write each item as block.NAME=ID, with commas between");
    hintAtLookalike(error, item);
}

/// Gives a UID an ID, in place of any that it had.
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
    mapping[spellingOf(uid)] = id;
}

void parseItem(std::string_view item, BlockMapping& mapping, Diagnostics& diagnostics) {
    const std::size_t equals = item.find('=', item.rfind(']') + 1);
    const std::string_view uid = trimmed(item.substr(0, equals));
    if (equals == std::string_view::npos || !isUid(uid))
        return refuseItem(item, diagnostics);
    if (const std::optional<u16> id = parseWhole<u16>(trimmed(item.substr(equals + 1))))
        return mapBlock(uid, *id, mapping, diagnostics);
    Diagnostic& error = diagnostics.error({}, "bad block mapping {:?}: an ID is a whole number from 0 to 65535", item);
    hintAtLookalike(error, item);
}

/// Commas within brackets part states, not items.
std::vector<std::string_view> itemsOf(std::string_view text) {
    std::vector<std::string_view> items;
    std::size_t start = 0, bracketsEnd = 0;
    for (std::size_t at = 0; at <= text.size(); ++at) {
        if (at < text.size() && text[at] == '[')
            if (const std::size_t next = text.find_first_of("[]", at + 1); next != text.npos && text[next] == ']')
                bracketsEnd = next;
        if (at == text.size() || (text[at] == ',' && at >= bracketsEnd)) {
            items.push_back(trimmed(text.substr(start, at - start)));
            start = at + 1;
        }
    }
    return items;
}

/// Gives each UID with states, unless it has an ID, that of the UID without them.
void coverStates(std::span<const ir::BlockUid> uids, BlockMapping& mapping) {
    for (const ir::BlockUid& block : uids)
        if (const auto base = mapping.find(withoutStates(block.uid)); base != mapping.end())
            mapping.emplace(block.uid, base->second);
}

BlockMapping completeMapping(std::span<const ir::BlockUid> uids, BlockMapping& mapping) {
    std::set<std::string> unmapped;
    for (const ir::BlockUid& block : uids)
        if (block.needsId && !mapping.contains(block.uid))
            unmapped.insert(block.uid);
    return mapToFreeIds(unmapped, mapping);
}

std::vector<u16> blockIdsOf(std::span<const ir::BlockUid> uids, const BlockMapping& mapping, Diagnostics& diagnostics) {
    std::vector<u16> ids{kAir, kUndefinedBlock};
    for (const ir::BlockUid& block : uids) {
        const auto found = mapping.find(block.uid);
        ids.push_back(found != mapping.end() ? found->second : kUndefinedBlock);
        if (found != mapping.end() || !block.needsId)
            continue;
        Diagnostic& error = diagnostics.error(block.firstUse, "{} has no ID in the block mapping", block.uid);
        if (hasStates(block.uid))
            error.hint("add -m '{}=ID', or -m {}=ID for all its states, or use --autoMapping", block.uid,
                       withoutStates(block.uid));
        else
            error.hint("add -m {}=ID, or use --autoMapping", block.uid);
    }
    return ids;
}

} // namespace

MappedBlocks mapBlocks(const HostOptions& options, std::span<const ir::BlockUid> uids, Diagnostics& diagnostics) {
    MappedBlocks blocks;
    for (const auto& [uid, id] : options.blockIds)
        mapBlock(uid, id, blocks.mapping, diagnostics);
    for (const std::string& items : options.blockMappings)
        for (const std::string_view item : itemsOf(items))
            if (!item.empty())
                parseItem(item, blocks.mapping, diagnostics);
    if (uids.empty())
        return blocks;
    const std::span own = uids.subspan(kFixedUids.size());
    coverStates(own, blocks.mapping);
    if (options.autoMapping)
        blocks.added = completeMapping(own, blocks.mapping);
    // After a bad item, the UID that it was meant to map would only be reported again.
    if (!diagnostics.hasErrors())
        blocks.ids = blockIdsOf(own, blocks.mapping, diagnostics);
    return blocks;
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

std::vector<std::string> uidsById(const BlockMapping& mapping) {
    std::vector<std::string> names(kFixedUids.begin(), kFixedUids.end());
    for (const auto& [uid, id] : mapping) {
        names.resize(std::max<std::size_t>(names.size(), id + 1));
        if (names[id].empty())
            names[id] = uid;
    }
    return names;
}

} // namespace woglac
