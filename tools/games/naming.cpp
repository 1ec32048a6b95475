#include "tools/games/naming.h"

#include "compiler/support/block_states.h"
#include "compiler/support/table.h"
#include "compiler/support/text.h"

#include <fmt/format.h>

namespace woglac::games {
namespace {

using Likeness = Lexicon::Likeness;

std::string_view after(std::string_view prefix, std::string_view text) {
    return text.substr(text.starts_with(prefix) ? prefix.size() : 0);
}

/// `block.default.stone` is `default:stone`.
std::optional<Lexicon::Match> spelledOut(const Catalogue& catalogue, std::string name) {
    std::ranges::replace(name, '.', ':');
    const auto entry = catalogue.entries().find(name);
    return entry == catalogue.entries().end() ? std::nullopt
                                              : std::optional(Lexicon::Match{entry->first, Likeness::Same});
}

std::optional<Lexicon::Match> matchBlock(const Game& game, std::string_view uid,
                                         const std::set<std::vector<std::string>>& wordsOfAll) {
    const std::string name(shortName(stemOf(uid)));
    // One `tall_grass` is a tuft, but one with a half is the game's plant of two.
    const std::string prefix = Placement::of(uid).isUpper ? "minecraft." : "";
    for (const std::string& spelling : {name, prefix + name})
        if (const auto match = spelledOut(game.catalogue, spelling))
            return match;
    // Beside a `snow_block`, `snow` is the layer.
    if (wordsOfAll.contains(wordsInName(name + "_block")))
        if (const auto small = game.lexicon.findWhole("small_" + name))
            return small;
    return game.lexicon.find(name);
}

} // namespace

std::optional<Choice> Naming::fromTable(const Registry& registry, const std::string& name) {
    asked_.push_back(name);
    const PairFile::Pair* pair = table_.find(name);
    if (pair == nullptr)
        return std::nullopt;
    const bool isNew = checked_.insert(pair).second;
    try {
        Choice choice = Choice::parse(pair->value);
        registry.check(choice);
        if (isNew && registry.isSuspect(choice.name)) {
            Diagnostic& warning = diagnostics_.warning(pair->valueSpan, "the game may have no '{}'", choice.name);
            if (const std::string_view nearest = registry.nearestTo(choice.name); !nearest.empty())
                warning.hint("did you mean '{}'?", nearest);
        }
        return choice;
    } catch (const BadStates& error) {
        if (isNew)
            diagnostics_.error(pair->valueSpan, "{}", error.what()).hint("{}", error.hint);
        return Choice{std::string(registry.standIn)};
    }
}

Choice Naming::fromMatch(const Registry& registry, std::optional<u16> id, std::string_view name,
                         std::optional<Lexicon::Match> match) {
    const std::string_view choice = match ? match->choice : registry.standIn;
    if (!match || match->likeness != Likeness::Same)
        doubts_.push_back({id, std::string(name), std::string(choice), match ? "guessed" : "no counterpart"});
    return Choice::parse(choice);
}

Choice Naming::guessBlock(const Game& game, u16 id, std::string_view uid, std::optional<Lexicon::Match> match) {
    if (match && match->choice == game.air())
        match->likeness = Likeness::Similar;
    Choice choice = fromMatch(game, id, stemOf(uid), match);
    // A synonym's properties are only defaults.
    for (const auto& [key, value] : Placement::of(uid).others)
        choice.properties.erase(key);
    return choice;
}

std::vector<Choice> Naming::chooseBlocks(const Game& game, const std::vector<std::string>& uids) {
    std::set<std::vector<std::string>> wordsOfAll;
    for (const std::string& uid : uids)
        wordsOfAll.insert(wordsInName(shortName(stemOf(uid))));

    std::vector<Choice> choices;
    for (const std::string& uid : uids) {
        const auto id = static_cast<u16>(choices.size());
        std::optional<Choice> choice = uid.empty() ? std::nullopt : fromTable(game, uid);
        if (!choice && (uid.empty() || id < kFixedUids.size()))
            choice = {std::string(game.air())};
        if (!choice)
            choice = guessBlock(game, id, uid, matchBlock(game, uid, wordsOfAll));

        Placement lost = Placement::of(uid);
        game.place(*choice, lost);
        if (!lost.parts().empty() && !table_.has(uid))
            doubts_.push_back({id, uid, toString(choice->name, choice->properties),
                               fmt::format("loses its {}", fmt::join(lost.parts(), " and "))});
        choices.push_back(std::move(*choice));
    }
    return choices;
}

Choice Naming::chooseBiome(const Registry& biomes, std::string_view given) {
    const std::string_view name = after("biome.", shortName(withoutStates(given)));
    const std::string key = fmt::format("biome.{}", name);
    const std::optional<Choice> listed = name.empty() ? Choice{std::string(biomes.standIn)} : fromTable(biomes, key);
    return listed ? *listed : fromMatch(biomes, std::nullopt, key, biomes.lexicon.find(name));
}

std::string Naming::doubts(const std::function<bool(u16)>& matters) const {
    std::map<std::string_view, Row> byName;
    for (const Doubt& doubt : doubts_)
        if (!doubt.id || matters(*doubt.id))
            byName[doubt.name] = {doubt.name, doubt.choice, "# " + doubt.reason};
    std::vector<Row> rows;
    rows.reserve(byName.size());
    for (const auto& [name, row] : byName)
        rows.push_back(row);
    return tabulate(rows, "<<<");
}

} // namespace woglac::games
