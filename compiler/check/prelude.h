#pragma once

#include "compiler/syntax/tree.h"

namespace woglac {

/// `stdlib/prelude.woglac`, as it was when the executable was built.
std::string_view preludeText();

struct PreludeFunction {
    std::string_view name;
    std::string description; ///< From its doc comment.
    std::vector<const syntax::Function*> overloads;
};

/// In text order. The prelude is parsed on the first call, which a program that does not use it never makes.
std::span<const PreludeFunction> prelude();

/// Null if the prelude has no function of that name.
const PreludeFunction* findInPrelude(std::string_view name);

} // namespace woglac
