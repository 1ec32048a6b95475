#include "compiler/passes/block_codes.h"

#include "compiler/support/block_states.h"
#include "compiler/support/limits.h"
#include "compiler/support/stack.h"

namespace woglac::passes {

BlockCodes::BlockCodes(Draft& draft, std::span<const u16> ids) : draft_(draft), codes_(ids.begin(), ids.end()) {
    const std::vector<BlockUid>& uids = draft.program.blockUids;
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
            ids_.changes[spare] = ids[uid];
    }
    for (u32 uid = 0; uid < uids.size(); ++uid)
        if (uids[uid].base && codes_[uid] != kUndefinedBlock)
            bases_.changes[codes_[uid]] = codes_[*uids[uid].base];
}

I32 BlockCodes::lookUp(Table& table, I32 code) {
    if (table.changes.empty())
        return code;
    if (code.isConstant()) {
        const auto change = table.changes.find(code.bits());
        return change == table.changes.end() ? code : I32(change->second);
    }
    if (const auto found = table.done.find(code.id()); found != table.done.end())
        return found->second;
    // A choice among constants stays one, and keeps its bounds.
    if (code.is(Op::Select)) {
        const auto side = [&](std::size_t i) { return withStack([&] { return lookUp(table, I32(code.arg(i))); }); };
        const I32 chosen = side(1), other = side(2);
        return table.done[code.id()] = select(Mask(code.arg(0)), chosen, other);
    }

    const i32 first = table.changes.begin()->first, last = table.changes.rbegin()->first;
    if (!table.raster) {
        table.raster = std::make_shared<Raster>(last - first + 1, 1, 1, 2);
        for (i32 other = first; other <= last; ++other)
            table.raster->set(other - first, 0, 0, lookUp(table, other).bits());
    }
    const I32 changed(draft_.read({draft_.fieldOf(table.raster, table.name, {}), 0}, Place::at({code - first, 0, 0})));
    return table.done[code.id()] = select(code < first || last < code, code, changed);
}

BlockTurns BlockCodes::turns() const {
    BlockTurns turns;
    for (u32 uid = 0; uid < codes_.size(); ++uid) {
        const std::map<u32, u32>& turned = draft_.program.blockUids[uid].turned;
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

} // namespace woglac::passes
