#include "tools/games/lexicon.h"

#include "compiler/support/text.h"

#include <algorithm>

namespace woglac::games {
namespace {

/// Where the games, or authors, have different words for one thing.
constexpr std::pair<std::string_view, std::string_view> kRewordings[]{
    {"aspen", "birch"},
    {"bookshelve", "bookshelf"},
    {"bronzeblock", "bronze block"},
    {"coalblock", "coal block"},
    {"cobble", "cobblestone"},
    {"copperblock", "copper block"},
    {"diamondblock", "diamond block"},
    {"fir", "spruce"},
    {"foliage", "leaf"},
    {"goldblock", "gold block"},
    {"grey", "gray"},
    {"junglegrass", "jungle grass"},
    {"jungleleave", "jungle leaf"},
    {"junglesapling", "jungle sapling"},
    {"jungletree", "jungle log"},
    {"junglewood", "jungle wood"},
    {"leave", "leaf"},
    {"mossycobble", "mossy cobblestone"},
    {"needle", "leaf"},
    {"obsidianbrick", "obsidian brick"},
    {"pine", "spruce"},
    {"sandstonebrick", "sandstone brick"},
    {"snowblock", "snow block"},
    {"steel", "iron"},
    {"steelblock", "iron block"},
    {"stonebrick", "stone brick"},
    {"tinblock", "tin block"},
    {"tree", "log"},
    {"trunk", "log"},
};

std::vector<std::string> plainWordsOf(std::string_view name) {
    std::vector<std::string> words;
    for (std::string& word : wordsInName(name)) {
        if (word.ends_with('s') && !word.ends_with("ss") && !word.ends_with("us"))
            word.pop_back();
        const auto* other = std::ranges::find(kRewordings, word, [](const auto& pair) { return pair.first; });
        for (const std::string_view part : splitAt(' ', other == std::end(kRewordings) ? word : other->second))
            words.emplace_back(part);
    }
    return words;
}

std::vector<std::string> sorted(std::vector<std::string> words) {
    std::ranges::sort(words);
    return words;
}

} // namespace

Lexicon::Lexicon(const Catalogue& catalogue, std::string_view synonyms) {
    for (const std::vector<std::string_view>& row : rowsOf(synonyms)) {
        Match match{row.front(), Likeness::Same};
        for (std::size_t i = 1; i < row.size(); ++i) {
            if (row[i] == "~")
                match.likeness = Likeness::Similar;
            else
                add(row[i], match);
        }
    }
    // A name such as `walls:cobble` means little without its mod's, so the game's main mod goes first.
    for (const bool wantsMain : {true, false})
        for (const auto& [name, sort] : catalogue.entries())
            if (name.starts_with("default:") == wantsMain && !name.starts_with("wool:"))
                add(name.substr(name.find(':') + 1), {name, Likeness::Same});
}

void Lexicon::add(std::string_view name, Match match) {
    const Words words = sorted(plainWordsOf(name));
    vocabulary_.insert(words.begin(), words.end());
    byWords_.emplace(words, match);
}

Lexicon::Words Lexicon::knownWordsOf(std::string_view name) const {
    constexpr std::size_t kLongestWord = 24;
    const auto isKnown = [&](std::string_view word) {
        return std::ranges::all_of(plainWordsOf(word), [&](const auto& one) { return vocabulary_.contains(one); });
    };
    Words words;
    for (const std::string& word : plainWordsOf(name)) {
        std::string parted = word;
        for (std::size_t cut = 2; cut + 3 <= word.size() && word.size() <= kLongestWord && !isKnown(word); ++cut) {
            // A short ending alone is too often chance: a shore is no ore.
            if (isKnown(word.substr(cut)) && (word.size() - cut > 3 || isKnown(word.substr(0, cut)))) {
                parted.insert(cut, 1, ' ');
                break;
            }
        }
        std::ranges::move(plainWordsOf(parted), std::back_inserter(words));
    }
    return words;
}

std::optional<Lexicon::Match> Lexicon::findWhole(std::string_view name) const {
    const auto found = byWords_.find(sorted(knownWordsOf(name)));
    return found == byWords_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Lexicon::Match> Lexicon::find(std::string_view name) const {
    // What stands before a dot is most often a namespace, as in `core.dirt`.
    for (const std::string_view part : {name, name.substr(name.rfind('.') + 1)})
        if (const std::optional<Match> whole = findWhole(part))
            return whole;

    // Every block is a `block`, so that word may always be used, but says least.
    Words words = knownWordsOf(name);
    const bool saysBlock = std::erase(words, "block") > 0;
    words.insert(words.begin(), "block");
    const Words bag = sorted(words);
    std::optional<Match> best;
    std::pair<std::ptrdiff_t, std::size_t> bestRank{};
    for (const auto& [others, match] : byWords_) {
        if (!std::ranges::includes(bag, others) || std::ranges::count(others, "air") > 0)
            continue;
        const auto last = std::find_first_of(words.rbegin(), words.rend(), others.begin(), others.end());
        const std::size_t unsaid = saysBlock ? 0 : std::ranges::count(others, "block");
        if (const std::pair rank(words.rend() - last, 2 * others.size() - 3 * unsaid + 1); rank > bestRank) {
            best = {match.choice, Likeness::Similar};
            bestRank = rank;
        }
    }
    return best;
}

} // namespace woglac::games
