#include "compiler/support/block_states.h"
#include "compiler/support/text.h"
#include "tools/games/game.h"

#include <fmt/format.h>

#include <utility>

// Luanti's X, Y and Z are Woglac's x, z and y.
namespace woglac::games {
namespace {

constexpr std::string_view kNodes =
#include "luanti_nodes.txt.inc"
    ;
constexpr std::string_view kSynonyms =
#include "luanti_node_synonyms.txt.inc"
    ;

constexpr std::string_view kNameCharacters = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz";

/// A `facedir` that lays a node along each axis, and one that turns its back to each level side.
constexpr std::array kAlongAxis{12, 4, 0};
constexpr std::array kBackTo{3, 1, 2, 0};
constexpr std::array kBackToUpsideDown{21, 23, 22, 20};
/// A `wallmounted` for a wall on each side.
constexpr std::array kWallOn{3, 2, 5, 4, 1, 0};

/// What a table may say of a node.
bool isFact(std::string_view key, std::string_view value) {
    const auto isAmong = [&](std::string_view values) { return std::ranges::count(splitAt(' ', values), value) > 0; };
    const int number = parseWhole<u8>(value).value_or(0);
    const bool isByte = std::to_string(number) == value;
    return (key == "param2" && isByte) || (key == "glow" && isByte && number <= 14) ||
           (key == "light" && isAmong("opaque clear sunny")) || (key == "turns" && isAmong("axis front back wall")) ||
           (key == "holds" && isAmong("chest items"));
}

std::optional<int> takeTurn(std::string_view turns, Placement& placement) {
    const std::optional<Side> facing = placement.facing;
    if (turns == "axis" && (placement.axis || facing))
        return kAlongAxis[placement.axis ? *std::exchange(placement.axis, {})
                                         : axisOf(*std::exchange(placement.facing, {}))];
    if (turns == "wall")
        return kWallOn[static_cast<int>(opposite(std::exchange(placement.facing, {}).value_or(Side::ZPlus)))];
    if (turns != "front" && turns != "back")
        return std::nullopt;

    Side back = Side::YPlus;
    if (facing && axisOf(*facing) != 2) {
        back = turns == "back" ? *facing : opposite(*facing);
        placement.facing.reset();
    }
    const bool isUpsideDown = turns == "back" && std::exchange(placement.isUpper, {}).value_or(false);
    return (isUpsideDown ? kBackToUpsideDown : kBackTo)[static_cast<int>(back)];
}

class Luanti : public Game {
public:
    Luanti() : Game(kNodes, kSynonyms, "default:stone") {}

    std::string_view air() const override { return "air"; }

    void check(Choice& choice) const override {
        constexpr std::size_t kLongestName = 255;
        if (choice.name.size() > kLongestName || (choice.name != air() && !isQualified(choice.name, kNameCharacters)))
            throw BadStates(fmt::format("{:?} is not the name of a node", shortened(choice.name, 80)),
                            "write the mod and the node, as in default:stone, or air");
        for (const auto& [key, value] : choice.properties)
            if (!isFact(key, value))
                throw BadStates(fmt::format("a node cannot have '{}={}'", key, value),
                                "there are param2=0..255, glow=0..14, light=opaque|clear|sunny, "
                                "turns=axis|front|back|wall and holds=chest|items");
    }

    State place(const Choice& choice, Placement& placement) const override {
        const Sort* sort = catalogue.find(choice.name);
        State state{choice.name, {}, choice.properties};
        if (sort != nullptr) {
            state.name = takeVariant(choice.name, *sort, placement);
            state.facts.insert(sort->facts.begin(), sort->facts.end());
        }
        const bool isHingedRight = choice.name.ends_with("_b") && state.name == "doors:hidden";
        const int turn = takeTurn(state.fact("turns"), placement).value_or(0);
        const std::string param2 = state.fact("param2").empty() ? std::to_string(isHingedRight ? (turn + 3) % 4 : turn)
                                                                : state.facts["param2"];
        if (param2 != "0")
            state.properties["param2"] = param2;
        state.facts.erase("param2");
        return state;
    }

private:
    /// Some states are nodes of their own.
    std::string takeVariant(const std::string& name, const Sort& sort, Placement& placement) const {
        if (sort.fit == Fit::Pair && std::exchange(placement.isUpper, {}).value_or(false))
            return "doors:hidden";
        if (const Side facing = placement.facing.value_or(Side::ZPlus); sort.fit == Fit::Torch && facing != Side::ZPlus)
            return name + (facing == Side::ZMinus ? "_ceiling" : "_wall");
        if (const auto age = placement.others.find("age"); age != placement.others.end()) {
            const int stage = parseWhole<u8>(age->second).value_or(UINT8_MAX) + 1;
            std::string grown = fmt::format("{}_{}", name.substr(0, name.rfind('_')), stage);
            if (catalogue.find(grown) != nullptr) {
                placement.others.erase(age);
                return grown;
            }
        }
        return name;
    }
};

} // namespace

const Game& luanti() {
    static const Luanti kGame;
    return kGame;
}

} // namespace woglac::games
