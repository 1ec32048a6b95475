#include "tools/games/game.h"

#include "compiler/support/block_states.h"
#include "compiler/support/spelling.h"

namespace woglac::games {

Choice Choice::parse(std::string_view text) {
    Choice choice{std::string(withoutStates(text))};
    if (hasStates(text))
        for (const auto& [key, value] : statesOf(text))
            choice.properties.emplace(key, value);
    return choice;
}

std::string_view State::fact(std::string_view key) const {
    const auto found = facts.find(key);
    return found == facts.end() ? std::string_view() : found->second;
}

std::string toString(std::string_view name, const Properties& properties) {
    return withStates(name, {properties.begin(), properties.end()});
}

bool isQualified(std::string_view name, std::string_view characters) {
    const std::size_t colon = name.find_first_not_of(characters);
    return colon > 0 && colon < name.size() - 1 && name[colon] == ':' && name.find_last_not_of(characters) == colon;
}

bool Registry::isSuspect(std::string_view name) const {
    const std::string_view prefix = name.substr(0, name.find(':') + 1);
    const auto next = catalogue.entries().lower_bound(prefix);
    return catalogue.find(name) == nullptr && next != catalogue.entries().end() && next->first.starts_with(prefix);
}

std::string_view Registry::nearestTo(std::string_view name) const {
    SpellingHint spelling(name);
    for (const auto& [known, sort] : catalogue.entries())
        spelling.consider(known);
    return spelling.best();
}

} // namespace woglac::games
