#include "compiler/support/spelling.h"

#include <algorithm>
#include <cctype>
#include <numeric>

namespace woglac {
namespace {

/// Edits between two words, ignoring case. Swapping two neighbours is one edit.
std::size_t editDistance(std::string_view a, std::string_view b) {
    const auto same = [&](std::size_t i, std::size_t j) {
        return std::tolower(static_cast<u8>(a[i - 1])) == std::tolower(static_cast<u8>(b[j - 1]));
    };
    std::vector<std::size_t> older(b.size() + 1), previous(older), row(older);
    std::iota(row.begin(), row.end(), 0);
    for (std::size_t i = 1; i <= a.size(); ++i) {
        std::swap(older, previous);
        std::swap(previous, row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + !same(i, j)});
            if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j))
                row[j] = std::min(row[j], older[j - 2] + 1);
        }
    }
    return row.back();
}

} // namespace

SpellingHint::SpellingHint(std::string_view word) : word_(word), distanceToBeat_((word.size() + 1) / 3 + 1) {}

void SpellingHint::consider(std::string_view candidate) {
    constexpr std::size_t kLongestWord = 64;
    const auto [shorter, longer] = std::minmax({word_.size(), candidate.size()});
    if (longer > kLongestWord || longer - shorter >= distanceToBeat_ || candidate == word_)
        return;
    if (const std::size_t distance = editDistance(word_, candidate); distance < distanceToBeat_) {
        distanceToBeat_ = distance;
        best_ = candidate;
    }
}

void SpellingHint::addTo(Diagnostic& diagnostic) const {
    if (best_.empty())
        return;
    diagnostic.hint("did you mean '{}'?", best_);
    diagnostic.correction = {std::string(word_), std::string(best_)};
}

} // namespace woglac
