#include "compiler/passes/block_codes.h"

#include "compiler/support/stack.h"

namespace woglac::passes {

BlockCodes::BlockCodes(Draft& draft) : draft_(draft), known_(draft.known ? &draft.known->blocks : nullptr) {
    for (Table* table : {&ids_, &bases_})
        table->changesAny = known_ ? known_->changesAny(table->recoding)
                                   : BlockCoding::mayChange(table->recoding, draft.program.blockUids);
}

I32 BlockCodes::codeOf(u32 uid) {
    if (known_)
        return known_->codeOf(uid);
    return uid < kFixedUids.size() ? I32(uid) : draft_.given({Given::kCode, uid});
}

std::pair<I32, I32> BlockCodes::rangeOf(Recoding recoding) {
    if (known_)
        return known_->rangeOf(recoding);
    return {draft_.given({Given::kFirstRecoded, 0, recoding}), draft_.given({Given::kLastRecoded, 0, recoding})};
}

I32 BlockCodes::lookUp(Table& table, I32 code) {
    if (!table.changesAny)
        return code;
    // An open plan's only constant blocks are air and the undefined one.
    if (code.isConstant())
        return known_ ? I32(known_->recoded(table.recoding, code.bits())) : code;
    if (code.is(Op::Given))
        return draft_.given({Given::kRecoded, indexOf(code.node().as<GivenId>()), table.recoding});
    if (const auto found = table.done.find(code.id()); found != table.done.end())
        return found->second;
    // A choice among constants stays one, and keeps its bounds.
    if (code.is(Op::Select)) {
        const auto side = [&](std::size_t i) { return withStack([&] { return lookUp(table, I32(code.arg(i))); }); };
        const I32 chosen = side(1), other = side(2);
        return table.done[code.id()] = select(Mask(code.arg(0)), chosen, other);
    }

    if (!table.field)
        table.field = draft_.addField({.source = Pixels{.recoding = table.recoding},
                                       .channels = {channelFor(Kind::I32, true)},
                                       .name = table.name});
    const auto [first, last] = rangeOf(table.recoding);
    const I32 changed(draft_.read({*table.field, 0}, Place::at({code - first, 0, 0})));
    return table.done[code.id()] = select(code < first || last < code, code, changed);
}

} // namespace woglac::passes
