#include "compiler/plan/block_coding.h"

#include "compiler/support/block_states.h"
#include "compiler/support/limits.h"

namespace woglac::ir {

BlockCoding::BlockCoding(std::span<const BlockUid> uids, std::span<const u16> ids)
    : uids_(uids), codes_(ids.begin(), ids.end()) {
    std::map<u16, u32> sharers;
    for (u32 uid = 0; uid < uids.size(); ++uid)
        sharers[ids[uid]] += uids[uid].needsId ? 1 : 0;

    u32 spare = UINT16_MAX + 1;
    for (u32 uid = 0; uid < uids.size(); ++uid) {
        const bool isShared = hasStates(uids[uid].uid) && sharers[ids[uid]] > 1 && ids[uid] != kUndefinedBlock;
        if (!isShared && uids[uid].needsId)
            continue;
        do
            --spare;
        while (spare > kUndefinedBlock && sharers.contains(spare));
        if (spare <= kUndefinedBlock)
            throw ProgramTooLarge("the program has more than the limit of 65536 blocks, counting their turned states",
                                  "use fewer states", uids[uid].firstUse);
        codes_[uid] = spare;
        if (isShared)
            changes_[indexOf(Recoding::ToId)][spare] = ids[uid];
    }
    for (u32 uid = 0; uid < uids.size(); ++uid)
        if (uids[uid].base && codes_[uid] != kUndefinedBlock)
            changes_[indexOf(Recoding::ToBase)][codes_[uid]] = codes_[*uids[uid].base];
}

bool BlockCoding::mayChange(Recoding recoding, std::span<const BlockUid> uids) {
    return std::ranges::any_of(uids, [&](const BlockUid& block) {
        return recoding == Recoding::ToId ? hasStates(block.uid) : block.base.has_value();
    });
}

u16 BlockCoding::recoded(Recoding recoding, u16 code) const {
    const std::map<u16, u16>& changes = changes_[indexOf(recoding)];
    const auto change = changes.find(code);
    return change == changes.end() ? code : change->second;
}

std::pair<i32, i32> BlockCoding::rangeOf(Recoding recoding) const {
    const std::map<u16, u16>& changes = changes_[indexOf(recoding)];
    if (changes.empty())
        return {1, 0};
    return {changes.begin()->first, changes.rbegin()->first};
}

std::shared_ptr<const Raster> BlockCoding::tableOf(Recoding recoding) const {
    const auto [first, last] = rangeOf(recoding);
    const auto table = std::make_shared<Raster>(std::max(last - first + 1, 1), 1, 1, 2);
    for (i32 code = first; code <= last; ++code)
        table->set(code - first, 0, 0, recoded(recoding, code));
    return table;
}

BlockTurns BlockCoding::turns() const {
    BlockTurns turns;
    for (u32 uid = 0; uid < codes_.size(); ++uid) {
        const std::map<u32, u32>& turned = uids_[uid].turned;
        if (turned.empty() || codes_[uid] == kUndefinedBlock)
            continue;
        turns.rows.emplace_back().fill(codes_[uid]);
        for (const auto& [turn, other] : turned)
            turns.rows.back()[turn] = codes_[other];
        turns.rowOf.resize(std::max<std::size_t>(turns.rowOf.size(), codes_[uid] + 1));
        turns.rowOf[codes_[uid]] = turns.rows.size();
    }
    return turns;
}

} // namespace woglac::ir
