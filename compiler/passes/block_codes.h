#pragma once

#include "compiler/passes/draft.h"

namespace woglac::passes {

/// A `BlockCoding` in kernel IR: as constants if the draft knows it, and otherwise as givens.
class BlockCodes {
public:
    explicit BlockCodes(Draft& draft);

    I32 codeOf(u32 uid);
    I32 idOf(I32 code) { return lookUp(ids_, code); }
    I32 baseOf(I32 code) { return lookUp(bases_, code); }

private:
    struct Table {
        Recoding recoding;
        std::string name;
        bool changesAny = false;
        std::optional<FieldId> field;
        ValueMap<I32> done;
    };

    I32 lookUp(Table& table, I32 code);
    std::pair<I32, I32> rangeOf(Recoding recoding);

    Draft& draft_;
    const BlockCoding* known_;
    Table ids_{Recoding::ToId, "block IDs"}, bases_{Recoding::ToBase, "blocks without states"};
};

} // namespace woglac::passes
