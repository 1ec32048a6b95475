#pragma once

#include "compiler/support/pair_file.h"

namespace woglac::region::pile {

/// Converts between block UIDs and Minecraft's names. Unless a pair says otherwise, `block.stone` is
/// `minecraft:stone` and `block.core.dirt` is `core:dirt`.
class NameTable {
public:
    NameTable() = default;
    /// In each direction, the first pair wins.
    explicit NameTable(const PairFile& file);

    bool hasPairFor(const std::string& uid) const { return names_.contains(uid); }
    /// Whether a pair gives the name, be it for all the block's states.
    bool names(const std::string& uid) const { return pairedName(uid) != nullptr; }
    std::string nameOf(const std::string& uid) const;
    /// A name with a state, such as `minecraft:oak_log[pillar_axis="y"]`, is tried whole, with its properties in any
    /// order, and then without them.
    std::string uidOf(const std::string& name) const;

private:
    const std::string* pairedName(const std::string& uid) const;

    std::map<std::string, std::string> names_;
    std::map<std::string, std::string> uids_;
};

} // namespace woglac::region::pile
