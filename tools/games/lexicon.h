#pragma once

#include "tools/games/catalogue.h"

#include <set>

namespace woglac::games {

/// Finds what a game calls a thing, by the words in an author's name for it. Their order, case and number do not
/// matter, so `oakLog`, `oak_logs` and `log.oak` are all one name.
class Lexicon {
public:
    enum class Likeness : u8 { Same, Similar };

    struct Match {
        std::string_view choice; ///< A name, perhaps with properties.
        Likeness likeness;
    };

    /// Each line of `synonyms` is a choice, its other names, `~` and the names of things that it may stand in for.
    /// These come before the catalogue's own names. Both arguments must outlive this object.
    Lexicon(const Catalogue& catalogue, std::string_view synonyms);

    /// What has all the words of the name, and no others.
    std::optional<Match> findWhole(std::string_view name) const;
    /// Otherwise, what has only words of the name. The last says most, so `elmLeaves` are leaves.
    std::optional<Match> find(std::string_view name) const;

private:
    using Words = std::vector<std::string>;

    void add(std::string_view name, Match match);
    /// Parts the compounds that are not known whole, as in `oaklog` and `flagstone`.
    Words knownWordsOf(std::string_view name) const;

    std::map<Words, Match> byWords_; ///< Sorted words.
    std::set<std::string, std::less<>> vocabulary_;
};

} // namespace woglac::games
