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

PaletteFilter translateBlocks(const WorldVersion& stored, const WorldVersion& current,
                              std::function<void(const std::string& block)> onUnmapped) {
    if (!stored.imported && stored.blocks == current.blocks)
        return {};

    std::map<std::string_view, u16> currentIds{{kAirUid, kAir}, {kUndefinedUid, kUndefinedBlock}};
    for (const MappedBlock& block : current.blocks)
        currentIds.emplace(block.uid, block.id);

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

    return [targets, report = std::move(onUnmapped)](std::span<u16> ids) {
        for (u16& id : ids) {
            if (id == kAir || id == kUndefinedBlock)
                continue;
            const auto entry = targets->find(id);
            if (entry == targets->end()) {
                report(fmt::format("with ID {}", id));
                id = kUndefinedBlock;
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
