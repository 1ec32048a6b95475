#pragma once

#include "compiler/support/diagnostics.h"

/// Word processors, web pages and input methods leave characters that pass for ASCII, or for nothing at all. An author
/// cannot see what is wrong with them, so a message has to say.
namespace woglac {

struct Lookalike {
    char32_t code;
    std::string name;  ///< With its article, as in "an en dash".
    std::string plain; ///< What it passes for. Empty if it is invisible.

    /// As in "U+2013 is an en dash; type '-' instead".
    std::string advice() const;
};

std::optional<Lookalike> lookalikeOf(char32_t code);

/// Adds the advice on the first lookalike in `text`, if there is one.
void hintAtLookalike(Diagnostic& diagnostic, std::string_view text);

} // namespace woglac
