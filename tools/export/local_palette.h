#pragma once

#include "compiler/support/types.h"

#include <vector>

namespace woglac::exporting {

/// Numbers the values that one piece of a file uses, from 0, in the order in which they come.
class LocalPalette {
public:
    /// For values below `limit`.
    explicit LocalPalette(std::size_t limit) : indices_(limit, kUnused) {}

    u16 indexOf(u16 value) {
        if (indices_[value] == kUnused) {
            indices_[value] = values_.size();
            values_.push_back(value);
        }
        return static_cast<u16>(indices_[value]);
    }

    const std::vector<u16>& values() const { return values_; }

    void clear() {
        for (const u16 value : values_)
            indices_[value] = kUnused;
        values_.clear();
    }

private:
    static constexpr u32 kUnused = UINT32_MAX;

    std::vector<u32> indices_;
    std::vector<u16> values_;
};

} // namespace woglac::exporting
