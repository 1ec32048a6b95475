#include "runtime/region/translation.h"

#include "compiler/support/block_states.h"
#include "runtime/region/chunk.h"

#include <atomic>
#include <memory>

namespace woglac::region {
namespace {

struct Target {
    std::string uid;
    bool mapped = false;
    u16 id = kUndefinedBlock;
    mutable std::atomic<bool> reported = false;
};

} // namespace

PaletteFilter translateBlocks(const WorldVersion& stored, const BlockMapping& current,
                              std::function<void(const std::string& block)> onUnmapped) {
    if (stored.maker != Maker::Import && stored.blocks == blocksOf(current))
        return {};

    std::map<std::string_view, u16> currentIds{{kAirUid, kAir}, {kUndefinedUid, kUndefinedBlock}};
    currentIds.insert(current.begin(), current.end());
    std::vector<bool> keepsNumber(UINT16_MAX + 1, stored.maker == Maker::Editor);
    for (const auto& [uid, id] : current)
        keepsNumber[id] = false;

    // Of several UIDs for one ID, the first in byte order that is still mapped wins.
    const auto targets = std::make_shared<std::map<u16, Target>>();
    for (const MappedBlock& block : stored.blocks) {
        const auto found =
            currentIds.find(currentIds.contains(block.uid) ? std::string_view(block.uid) : withoutStates(block.uid));
        const bool mapped = found != currentIds.end();
        const auto [entry, isFirst] = targets->try_emplace(block.id);
        Target& target = entry->second;
        if (isFirst || (mapped == target.mapped ? block.uid < target.uid : mapped)) {
            target.uid = block.uid;
            target.mapped = mapped;
            target.id = mapped ? found->second : kUndefinedBlock;
        }
    }

    return [targets, keepsNumber = std::move(keepsNumber), report = std::move(onUnmapped)](std::span<u16> ids) {
        for (u16& id : ids) {
            if (id == kAir || id == kUndefinedBlock)
                continue;
            const auto entry = targets->find(id);
            if (entry == targets->end()) {
                if (!keepsNumber[id])
                    report(fmt::format("with ID {}", std::exchange(id, kUndefinedBlock)));
                continue;
            }
            const Target& target = entry->second;
            if (!target.mapped && !target.reported && !target.reported.exchange(true))
                report(fmt::format("'{}'", target.uid));
            id = target.id;
        }
    };
}

} // namespace woglac::region
