#pragma once

#include "compiler/support/pair_file.h"
#include "tools/games/game.h"

#include <functional>

namespace woglac::games {

/// Chooses a game's names for an author's, from a table or else by their words, and notes every doubt.
class Naming {
public:
    /// Both must outlive this object. The table's faults become diagnostics.
    Naming(const PairFile& table, Diagnostics& diagnostics) : table_(table), diagnostics_(diagnostics) {}

    /// One for each of a program's UIDs. An empty one is an ID that no block has.
    std::vector<Choice> chooseBlocks(const Game& game, const std::vector<std::string>& uids);
    /// For a biome's path, or a UID or number that stands for a biome. The table knows it as `biome.NAME`.
    Choice chooseBiome(const Registry& biomes, std::string_view given);

    /// Warns of lines in the table that nearly match a name which it lacks.
    void warnOfMisspellings() const { table_.warnOfMisspellings(asked_, diagnostics_); }

    /// All that was guessed or has no counterpart, as lines for a table, but for the blocks whose IDs do not matter.
    std::string doubts(const std::function<bool(u16 id)>& matters) const;

private:
    struct Doubt {
        std::optional<u16> id; ///< None for a biome.
        std::string name, choice, reason;
    };

    std::optional<Choice> fromTable(const Registry& registry, const std::string& name);
    Choice guessBlock(const Game& game, u16 id, std::string_view uid, std::optional<Lexicon::Match> match);
    Choice fromMatch(const Registry& registry, std::optional<u16> id, std::string_view name,
                     std::optional<Lexicon::Match> match);

    const PairFile& table_;
    Diagnostics& diagnostics_;
    std::vector<std::string> asked_;
    std::set<const PairFile::Pair*> checked_;
    std::vector<Doubt> doubts_;
};

} // namespace woglac::games
