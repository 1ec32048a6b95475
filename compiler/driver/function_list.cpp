#include "compiler/driver/function_list.h"

#include "compiler/check/prelude.h"
#include "stdlib/library.h"

#include <fmt/format.h>

namespace woglac {
namespace {

/// Programs read these lines, so they have only types and names. A description says if parameters repeat.
std::string lineOf(const ir::Signature& signature) {
    std::vector<std::string> parameters(signature.parameters.size());
    std::ranges::transform(signature.parameters, parameters.begin(), [](const ir::Parameter& one) {
        return fmt::format("{} {}", one.role == ir::Role::Picture ? "String" : nameOf(one.type), one.name);
    });
    return fmt::format("{} {}({})\n", nameOf(signature.result), signature.name, fmt::join(parameters, ", "));
}

} // namespace

std::string functionList() {
    std::string out;
    std::string_view currentSection;
    const auto add = [&](std::string_view section, const auto& function, auto signatureOf) {
        if (section != currentSection)
            out += fmt::format("{}# {}\n", out.empty() ? "" : "\n", section);
        currentSection = section;
        out += fmt::format("\n## `{}`\n\n```woglac\n", function.name);
        for (const auto& overload : function.overloads)
            out += signatureOf(overload);
        out += fmt::format("```\n\n{}\n", function.description);
    };

    const stdlib::Library& library = stdlib::library();
    for (const stdlib::Function& function : library.functions())
        add(function.section, function, [&](ir::BuiltinId id) {
            // Both editions spell a function alike.
            const ir::Signature& signature = library.signatures()[id];
            return signature.isIn(2) ? lineOf(signature) : "";
        });
    for (const PreludeFunction& function : prelude())
        add("Prelude", function, [](const syntax::Function* overload) { return overload->signature() + '\n'; });
    return out;
}

} // namespace woglac
