#pragma once

#include "compiler/support/diagnostics.h"

namespace woglac {

/// Finds the candidate that a misspelt word most likely means.
class SpellingHint {
public:
    explicit SpellingHint(std::string_view word);
    /// The candidate must outlive this object. The first wins a tie.
    void consider(std::string_view candidate);
    /// Empty if no candidate was close.
    std::string_view best() const { return best_; }
    /// Adds "did you mean", if any candidate was close.
    void addTo(Diagnostic& diagnostic) const;

private:
    std::string_view word_;
    std::string_view best_;
    std::size_t distanceToBeat_;
};

} // namespace woglac
