#pragma once

#include "tools/games/lexicon.h"
#include "tools/games/placement.h"

/// What Woglac's blocks are in games that exist.
namespace woglac::games {

/// A game's name for a block, and the properties that a table or a synonym insists on.
struct Choice {
    std::string name;
    Properties properties;

    /// Reads `name` or `name[key=value,…]`. Throws `BadStates`.
    static Choice parse(std::string_view text);
};

/// A block exactly as a game stores it.
struct State {
    std::string name;
    Properties properties;
    Properties facts;

    auto operator<=>(const State&) const = default;

    /// Empty if there is no such fact.
    std::string_view fact(std::string_view key) const;
};

/// `name`, or `name[key=value,…]`.
std::string toString(std::string_view name, const Properties& properties);

/// Whether a name is two runs of these characters, with a colon between.
bool isQualified(std::string_view name, std::string_view characters);

/// The blocks or the biomes of one game.
class Registry {
public:
    Registry(std::string_view names, std::string_view synonyms, std::string_view standInName)
        : catalogue(names), lexicon(catalogue, synonyms), standIn(standInName) {}
    Registry(const Registry&) = delete;
    Registry& operator=(const Registry&) = delete;
    virtual ~Registry() = default;

    /// Gives a table's choice its full name. Throws `BadStates` if the game could not load it.
    virtual void check(Choice& choice) const = 0;
    /// Whether a name is missing from a namespace that the catalogue covers.
    bool isSuspect(std::string_view name) const;
    /// The catalogue's closest name, or nothing.
    std::string_view nearestTo(std::string_view name) const;

    const Catalogue catalogue;
    const Lexicon lexicon;
    const std::string_view standIn; ///< For what has no counterpart.
};

class Game : public Registry {
public:
    using Registry::Registry;

    virtual std::string_view air() const = 0;
    /// Clears each part of `placement` that the state shows, or that the choice overrides.
    virtual State place(const Choice& choice, Placement& placement) const = 0;
};

/// Minetest Game. A state's one property is `param2`.
const Game& luanti();
/// Java Edition 1.20.4. A state has all its properties.
const Game& minecraft();
const Registry& minecraftBiomes();

} // namespace woglac::games
