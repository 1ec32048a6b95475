#include "compiler/driver/function_list.h"

#include "compiler/check/prelude.h"
#include "stdlib/library.h"

#include <fmt/core.h>

namespace woglac {

std::string functionList() {
    std::string out;
    std::string_view currentSection;
    const auto add = [&](std::string_view section, const auto& function, auto signatureOf) {
        if (section != currentSection)
            out += fmt::format("{}# {}\n", out.empty() ? "" : "\n", section);
        currentSection = section;
        out += fmt::format("\n## `{}`\n\n```woglac\n", function.name);
        for (const auto& overload : function.overloads)
            out += signatureOf(overload) + '\n';
        out += fmt::format("```\n\n{}\n", function.description);
    };

    const stdlib::Library& library = stdlib::library();
    for (const stdlib::Function& function : library.functions())
        add(function.section, function, [&](ir::BuiltinId id) { return stdlib::toString(library.signatures()[id]); });
    for (const PreludeFunction& function : prelude())
        add("Prelude", function, [](const syntax::Function* overload) { return overload->signature(); });
    return out;
}

} // namespace woglac
