#pragma once

#include "compiler/passes/draft.h"

namespace woglac::passes {

/// What stands for a block within kernels and tiles. That is its ID, unless it has states and shares the ID with
/// another block, from which a turn or `base` must tell it. Then it gets a spare number, which becomes the ID only in a
/// comparison or an output.
class BlockCodes {
public:
    /// `ids` has one for each of the program's UIDs. Throws `ProgramTooLarge` if there are too few spare numbers.
    BlockCodes(Draft& draft, std::span<const u16> ids);

    u16 codeOf(u32 uid) const { return codes_[uid]; }
    I32 idOf(I32 code) { return lookUp(ids_, code); }
    I32 baseOf(I32 code) { return lookUp(bases_, code); }
    BlockTurns turns() const;

private:
    /// Changes some codes, and leaves the others as they are.
    struct Table {
        std::string name;
        std::map<u16, u16> changes;
        std::shared_ptr<Raster> raster;
        ValueMap<I32> done;
    };

    I32 lookUp(Table& table, I32 code);

    Draft& draft_;
    std::vector<u16> codes_;
    Table ids_{"block IDs"}, bases_{"blocks without states"};
};

} // namespace woglac::passes
