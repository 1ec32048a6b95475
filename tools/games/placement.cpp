#include "tools/games/placement.h"

#include "compiler/support/block_states.h"

namespace woglac::games {
namespace {

std::optional<Side> sideNamed(std::string_view name) {
    for (int side = 0; side < 6; ++side)
        if (name == kSideNames[side] || name == kCompassNames[side])
            return static_cast<Side>(side);
    return std::nullopt;
}

/// Gives whether the value is of a kind that has a place of its own.
bool take(Placement& placement, std::string_view key, std::string_view value) {
    if (const std::optional<Side> side = sideNamed(value); side && !placement.facing)
        placement.facing = side;
    else if ((value == "x" || value == "y" || value == "z") && !placement.axis)
        placement.axis = value[0] - 'x';
    else if ((key == "half" || key == "type") && (value == "top" || value == "upper"))
        placement.isUpper = true;
    else if ((key == "half" || key == "type") && (value == "bottom" || value == "lower"))
        placement.isUpper = false;
    else
        return false;
    return true;
}

/// A mapping may list names that no program could write, such as `block.log[old]`.
States readableStatesOf(std::string_view uid) {
    try {
        return hasStates(uid) ? statesOf(uid) : States();
    } catch (const BadStates&) {
        return {};
    }
}

} // namespace

Placement Placement::of(std::string_view uid) {
    Placement placement;
    for (const auto& [key, value] : readableStatesOf(uid))
        if (!take(placement, key, value))
            placement.others.emplace(key, value);
    if (const std::string_view ending = withoutStates(uid).substr(stemOf(uid).size()); !ending.empty())
        take(placement, "half", ending.substr(1));
    return placement;
}

Placement Placement::completedBy(const Placement& fitting) const {
    return {facing ? facing : fitting.facing, axis, isUpper ? isUpper : fitting.isUpper, fitting.links, others};
}

std::vector<std::string> Placement::parts() const {
    std::vector<std::string> names;
    for (const auto& [name, isSet] :
         {std::pair("facing", facing.has_value()), {"axis", axis.has_value()}, {"half", isUpper.has_value()}})
        if (isSet)
            names.emplace_back(name);
    for (const auto& [key, value] : others)
        names.push_back(key);
    return names;
}

} // namespace woglac::games
