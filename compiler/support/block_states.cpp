#include "compiler/support/block_states.h"

#include "compiler/support/text.h"

#include <fmt/format.h>

namespace woglac {
namespace {

constexpr std::string_view kDigits = "0123456789";
constexpr std::string_view kNameCharacters = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz";
constexpr std::array<std::string_view, 3> kAxisNames{"x", "y", "z"};

bool isMadeOf(std::string_view characters, std::string_view text) {
    return !text.empty() && text.find_first_not_of(characters) == std::string_view::npos;
}

bool isName(std::string_view text) { return isMadeOf(kNameCharacters, text) && !isMadeOf(kDigits, text.substr(0, 1)); }

bool isValue(std::string_view text) {
    return isName(text) || isMadeOf(kDigits, text.substr(text.starts_with('-') ? 1 : 0)) ||
           std::ranges::count(kSideNames, text) > 0;
}

std::string_view turnedValue(std::string_view value, const Matrix& turn) {
    for (int index = 0; index < 6; ++index) {
        const Side side = turn * static_cast<Side>(index);
        if (value == kSideNames[index])
            return kSideNames[static_cast<int>(side)];
        if (value == kAxisNames[index / 2])
            return kAxisNames[axisOf(side)];
    }
    return !mirrors(turn) ? value : value == "left" ? "right" : value == "right" ? "left" : value;
}

} // namespace

States statesOf(std::string_view text) {
    const std::string example = "write each state as key=value, as in block.stairs[facing=y+, half=top]";
    std::string_view list = text.substr(text.find('[') + 1);
    if (!list.ends_with(']'))
        throw BadStates("the states of a block must end with ']'", example);
    list.remove_suffix(1);
    std::vector<std::string_view> items = splitAtCommas(list);
    if (items.size() > 1 && items.back().empty())
        items.pop_back();

    States states;
    for (const std::string_view item : items) {
        const std::size_t equals = item.find('=');
        const std::string_view key = trimmed(item.substr(0, equals)), value = trimmed(item.substr(equals + 1));
        if (equals == std::string_view::npos || !isName(key))
            throw BadStates(fmt::format("{:?} is not a block state", shortened(item, 80)), example);
        if (!isValue(value))
            throw BadStates(fmt::format("{:?} is not a value for the state '{}'", shortened(value, 80), key),
                            "a value is a name, a whole number, or one of the sides x+ x- y+ y- z+ z-");
        if (!states.emplace(key, value).second)
            throw BadStates(fmt::format("the state '{}' is given twice", key), "remove one of them");
    }
    return states;
}

std::string withStates(std::string_view base, const States& states) {
    std::string uid(base);
    for (const auto& [key, value] : states)
        uid += fmt::format("{}{}={}", uid.size() == base.size() ? '[' : ',', key, value);
    return states.empty() ? uid : uid + ']';
}

std::string canonicalUid(std::string_view text) {
    const std::string_view base = trimmed(withoutStates(text));
    if (!hasStates(text))
        return std::string(base);
    if (std::ranges::count(kFixedUids, base) > 0)
        throw BadStates(fmt::format("{} cannot have states", base), "give a block like that a name of its own");
    return withStates(base, statesOf(text));
}

std::string spellingOf(std::string_view text) {
    try {
        return canonicalUid(text);
    } catch (const BadStates&) {
        return std::string(text);
    }
}

std::string_view stemOf(std::string_view uid) {
    const std::string_view base = withoutStates(uid);
    for (const std::string_view ending : {".east", ".west", ".north", ".south", ".up", ".down", ".x", ".y", ".z"})
        if (shortName(base).ends_with(ending))
            return base.substr(0, base.size() - ending.size());
    return base;
}

std::string turnedUid(std::string_view uid, const Matrix& turn) {
    if (!hasStates(uid))
        return std::string(uid);
    States states = statesOf(uid);
    for (auto& [key, value] : states)
        value = turnedValue(value, turn);
    return withStates(withoutStates(uid), states);
}

} // namespace woglac
