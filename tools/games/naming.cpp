#include "tools/games/naming.h"

#include "compiler/support/block_states.h"
#include "compiler/support/table.h"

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
    const std::string name(after("block.", stemOf(uid)));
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

Choice Naming::fromMatch(const Registry& registry, std::string_view name, std::optional<Lexicon::Match> match) {
    const std::string_view choice = match ? match->choice : registry.standIn;
    if (!match || match->likeness != Likeness::Same)
        doubts_.emplace(name, Doubt{std::string(choice), match ? "guessed" : "no counterpart"});
    return Choice::parse(choice);
}

std::vector<Choice> Naming::chooseBlocks(const Game& game, const std::vector<std::string>& uids) {
    std::set<std::vector<std::string>> wordsOfAll;
    for (const std::string& uid : uids)
        wordsOfAll.insert(wordsInName(after("block.", stemOf(uid))));

    std::vector<Choice> choices;
    for (const std::string& uid : uids) {
        std::optional<Choice> choice = uid.empty() ? std::nullopt : fromTable(game, uid);
        if (!choice && (uid.empty() || std::ranges::count(kFixedUids, uid) > 0))
            choice = {std::string(game.air())};
        if (!choice) {
            choice = fromMatch(game, stemOf(uid), matchBlock(game, uid, wordsOfAll));
            if (choice->name == game.air())
                doubts_.emplace(stemOf(uid), Doubt{choice->name, "guessed"});
            // A synonym's properties are only defaults.
            for (const auto& [key, value] : Placement::of(uid).others)
                choice->properties.erase(key);
        }

        Placement lost = Placement::of(uid);
        game.place(*choice, lost);
        if (!lost.parts().empty() && !table_.has(uid))
            doubts_.insert_or_assign(uid, Doubt{toString(choice->name, choice->properties),
                                                fmt::format("loses its {}", fmt::join(lost.parts(), " and "))});
        choices.push_back(std::move(*choice));
    }
    return choices;
}

std::vector<Choice> Naming::chooseBiomes(const Registry& biomes, const std::vector<std::string>& names) {
    std::vector<Choice> choices;
    for (const std::string& given : names) {
        const std::string_view name = after("biome.", after("block.", withoutStates(given)));
        const std::string key = fmt::format("biome.{}", name);
        const std::optional<Choice> listed = name.empty() ? Choice{std::string(biomes.standIn)} : fromTable(biomes, key);
        choices.push_back(listed ? *listed : fromMatch(biomes, key, biomes.lexicon.find(name)));
    }
    return choices;
}

std::string Naming::doubts() const {
    std::vector<std::vector<std::string>> rows;
    rows.reserve(doubts_.size());
    for (const auto& [name, doubt] : doubts_)
        rows.push_back({name, doubt.choice, "# " + doubt.reason});
    return tableOf(rows);
}

} // namespace woglac::games
