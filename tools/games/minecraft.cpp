#include "compiler/support/block_states.h"
#include "compiler/support/text.h"
#include "tools/games/game.h"

#include <fmt/format.h>

// Minecraft's X, Y and Z are Woglac's x, z and -y.
namespace woglac::games {
namespace {

constexpr std::string_view kBlocks =
#include "minecraft_blocks.txt.inc"
    ;
constexpr std::string_view kBlockSynonyms =
#include "minecraft_block_synonyms.txt.inc"
    ;
constexpr std::string_view kBiomes =
#include "minecraft_biomes.txt.inc"
    ;
constexpr std::string_view kBiomeSynonyms =
#include "minecraft_biome_synonyms.txt.inc"
    ;

constexpr std::array<std::string_view, 3> kAxisNames{"x", "z", "y"};

/// The game would take air or a default for what it does not know, and tell only its log.
void checkAgainst(const Registry& registry, Choice& choice) {
    constexpr std::size_t kLongestText = 1024;
    constexpr std::string_view kCharacters = "-./0123456789_abcdefghijklmnopqrstuvwxyz";
    if (choice.name.find(':') == std::string::npos)
        choice.name.insert(0, "minecraft:");
    if (toString(choice.name, choice.properties).size() > kLongestText || !isQualified(choice.name, kCharacters))
        throw BadStates(fmt::format("{:?} is not a name in Minecraft", shortened(choice.name, 80)),
                        "write it in lower case, as in minecraft:oak_log[axis=x]");
    if (registry.isSuspect(choice.name)) {
        const std::string_view nearest = registry.nearestTo(choice.name);
        throw BadStates(fmt::format("Minecraft 1.20.4 has no '{}'", choice.name),
                        nearest.empty() ? "use Java Edition's name" : fmt::format("did you mean '{}'?", nearest));
    }
    const Sort* sort = registry.catalogue.find(choice.name);
    for (const auto& [key, value] : choice.properties) {
        if (sort == nullptr || sort->allows(key, value))
            continue;
        std::string all;
        for (const auto& [property, values] : sort->properties)
            all += fmt::format(" {}={}", property, fmt::join(values, "|"));
        throw BadStates(fmt::format("'{}' cannot have '{}={}'", choice.name, key, value),
                        all.empty() ? "it has no properties" : "it has" + all);
    }
}

/// Sets the properties that a block has. A mod's block is taken to have the first that is tried.
class Setter {
public:
    Setter(const Sort* sort, Properties& properties) : sort_(sort), properties_(properties) {}

    bool operator()(std::string_view key, std::string_view value) const {
        if (sort_ != nullptr && !sort_->allows(key, value))
            return false;
        properties_.emplace(key, value);
        return true;
    }

private:
    const Sort* sort_;
    Properties& properties_;
};

bool setFacing(const Setter& set, Side facing, Fit fit) {
    const std::string_view name = kCompassNames[static_cast<int>(facing)];
    return set("facing", name) || set("vertical_direction", name) || set("axis", kAxisNames[axisOf(facing)]) ||
           (fit == Fit::Lantern && set("hanging", facing == Side::ZMinus ? "true" : "false")) ||
           (fit == Fit::Torch && facing == Side::ZPlus);
}

bool setHalf(const Setter& set, bool isUpper) {
    return set("half", isUpper ? "top" : "bottom") || set("type", isUpper ? "top" : "bottom") ||
           set("half", isUpper ? "upper" : "lower");
}

class Minecraft : public Game {
public:
    Minecraft() : Game(kBlocks, kBlockSynonyms, "minecraft:stone") {}

    std::string_view air() const override { return "minecraft:air"; }
    void check(Choice& choice) const override { checkAgainst(*this, choice); }

    State place(const Choice& choice, Placement& placement) const override {
        State state{nameFor(choice.name, placement), choice.properties};
        const Sort* sort = catalogue.find(state.name);
        const Setter set(sort, state.properties);

        std::erase_if(placement.others, [&](const auto& other) { return set(other.first, other.second); });
        if (placement.facing && setFacing(set, *placement.facing, sort != nullptr ? sort->fit : Fit::None))
            placement.facing.reset();
        if (placement.axis && set("axis", kAxisNames[*placement.axis]))
            placement.axis.reset();
        if (placement.isUpper && setHalf(set, *placement.isUpper))
            placement.isUpper.reset();
        if (sort == nullptr)
            return state;

        for (int side = 0; side < 4; ++side)
            if ((placement.links >> side & 1) != 0 && !set(kCompassNames[side], "true"))
                set(kCompassNames[side], "low");
        // Other leaves would wither, since they do not know how near their tree is.
        // Their distance then does not matter, and some readers take the default, 7, for another kind of leaves.
        if (set("persistent", "true"))
            set("distance", "1");
        for (const auto& [key, values] : sort->properties)
            set(key, values.front());
        state.facts = sort->facts;
        return state;
    }

private:
    /// A torch on a wall is a block of its own.
    std::string nameFor(std::string name, const Placement& placement) const {
        const Sort* sort = catalogue.find(name);
        if (sort != nullptr && sort->fit == Fit::Torch && placement.facing && axisOf(*placement.facing) != 2)
            name.insert(name.rfind("torch"), "wall_");
        return name;
    }
};

class Biomes : public Registry {
public:
    Biomes() : Registry(kBiomes, kBiomeSynonyms, "minecraft:plains") {}

    void check(Choice& choice) const override { checkAgainst(*this, choice); }
};

} // namespace

const Game& minecraft() {
    static const Minecraft kGame;
    return kGame;
}

const Registry& minecraftBiomes() {
    static const Biomes kRegistry;
    return kRegistry;
}

} // namespace woglac::games
