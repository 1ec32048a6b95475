#pragma once

#include "runtime/region/error.h"

#include <map>

namespace woglac::region::pile {

/// Converts between block UIDs and Minecraft's names. Unless a pair says otherwise, `block.stone` is
/// `minecraft:stone` and `block.core.dirt` is `core:dirt`.
class NameTable {
public:
    /// Reads one pair a line: a UID, blanks or `=`, and a name. Blank lines and those that start with `#` are skipped.
    static NameTable parse(std::string_view text, std::string_view fileName);

    /// In each direction, the first pair wins.
    void add(const std::string& uid, const std::string& name);

    bool hasPairFor(const std::string& uid) const { return names_.contains(uid); }
    std::string nameOf(const std::string& uid) const;
    /// A name with a state, such as `minecraft:oak_log[pillar_axis="y"]`, is tried whole and then without it.
    std::string uidOf(const std::string& name) const;

private:
    std::map<std::string, std::string> names_;
    std::map<std::string, std::string> uids_;
};

} // namespace woglac::region::pile
