#pragma once

#include "compiler/support/pair_file.h"
#include "tools/games/game.h"

namespace woglac::games {

/// Chooses a game's names for an author's, from a table or else by their words, and notes every doubt.
class Naming {
public:
    /// Both must outlive this object. The table's faults become diagnostics.
    Naming(const PairFile& table, Diagnostics& diagnostics) : table_(table), diagnostics_(diagnostics) {}

    /// One for each of a program's UIDs. An empty one is an ID that no block has.
    std::vector<Choice> chooseBlocks(const Game& game, const std::vector<std::string>& uids);
    /// One for each biome's path, or UID that stands for a biome. The table knows them as `biome.NAME`.
    std::vector<Choice> chooseBiomes(const Registry& biomes, const std::vector<std::string>& names);

    /// Warns of lines in the table that nearly match a name which it lacks.
    void warnOfMisspellings() const { table_.warnOfMisspellings(asked_, diagnostics_); }

    /// All that was guessed or has no counterpart, as lines for a table. Empty if there is nothing.
    std::string doubts() const;

private:
    struct Doubt {
        std::string choice, reason;
    };

    std::optional<Choice> fromTable(const Registry& registry, const std::string& name);
    Choice fromMatch(const Registry& registry, std::string_view name, std::optional<Lexicon::Match> match);

    const PairFile& table_;
    Diagnostics& diagnostics_;
    std::vector<std::string> asked_;
    std::set<const PairFile::Pair*> checked_;
    std::map<std::string, Doubt> doubts_;
};

} // namespace woglac::games
