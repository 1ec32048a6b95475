#pragma once

#include "compiler/plan/plan.h"

namespace woglac::ir {

/// What stands for a block within kernels and tiles. That is its ID, unless it has states and shares the ID with
/// another block, from which a turn or `base` must tell it. Then it gets a spare number, which becomes the ID only in a
/// comparison or an output. Air and the undefined block are always their IDs.
class BlockCoding {
public:
    /// `ids` has one for each UID. Throws `ProgramTooLarge` if there are too few spare numbers.
    BlockCoding(std::span<const BlockUid> uids, std::span<const u16> ids);

    /// Whether it changes any code under some mapping.
    static bool mayChange(Recoding recoding, std::span<const BlockUid> uids);

    u16 codeOf(u32 uid) const { return codes_[uid]; }
    bool changesAny(Recoding recoding) const { return !changes_[indexOf(recoding)].empty(); }
    u16 recoded(Recoding recoding, u16 code) const;
    /// The first and the last code that it changes. If there is none, they are 1 and 0.
    std::pair<i32, i32> rangeOf(Recoding recoding) const;
    /// What becomes of each code in that range, as one row of at least one pixel.
    std::shared_ptr<const Raster> tableOf(Recoding recoding) const;
    BlockTurns turns() const;

private:
    std::span<const BlockUid> uids_;
    std::vector<u16> codes_;
    std::array<std::map<u16, u16>, 2> changes_; ///< By `Recoding`.
};

} // namespace woglac::ir
