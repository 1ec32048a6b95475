#include "compiler/support/text.h"
#include "tools/lsp/features.h"

namespace woglac::lsp {
namespace {

SignatureInformation informationFor(const std::string& signature, std::string description, u32 argument) {
    SignatureInformation information{signature, std::move(description), {}, argument};
    const std::size_t first = signature.find('(') + 1;
    for (const std::string_view label :
         splitAtCommas(std::string_view(signature).substr(first, signature.size() - first - 1)))
        if (!label.empty() && label != "...")
            information.parameters.push_back({std::string(label)});
    return information;
}

/// These two have a syntax of their own.
std::vector<SignatureInformation> formsOf(std::string_view keyword, u32 argument) {
    if (keyword == "area")
        return {informationFor("Float area(Block spawn, name, distance | floor, Float reach)",
                               "The distance to the nearest of a spawn's areas of that name, or its floor.", argument)};
    return {informationFor("Bool biome(name)", "Whether that biome is the heaviest.", argument),
            informationFor("biome(param, nearest | nearestSet)",
                           "The param's value in the heaviest biome, or in the heaviest that sets it.", argument),
            informationFor("biome(param, weighted, Float exponent)", "The param's mean over the biomes.", argument)};
}

} // namespace

std::optional<SignatureHelp> signatureHelpAt(const Cursor& cursor) {
    const std::optional<OpenCall> call = openCallIn(cursor, cursor.statementSoFar());
    if (!call)
        return std::nullopt;
    const check::Mention* resolved = cursor.model.mentionOf(*call->name);
    SignatureHelp help;
    std::optional<u32> active;
    if (call->name->kind == TokenKind::Keyword)
        help.signatures = formsOf(call->name->text, call->argument);
    for (const Callable& callable : cursor.callablesAt(*call->name)) {
        u32 argument = call->argument;
        if (const auto* builtin = std::get_if<const ir::Signature*>(&callable.referent);
            builtin && (*builtin)->repeated > 0)
            argument = &(*builtin)->parameter(argument) - (*builtin)->parameters.data();
        help.signatures.push_back(informationFor(callable.signature, callable.description, argument));
        if (resolved && resolved->referent == callable.referent && argument < help.signatures.back().parameters.size())
            active = help.signatures.size() - 1;
    }
    if (help.signatures.empty())
        return std::nullopt;
    const auto longEnough = std::ranges::find_if(help.signatures, [](const SignatureInformation& each) {
        return each.activeParameter < each.parameters.size();
    });
    help.activeSignature =
        active.value_or(longEnough == help.signatures.end() ? 0 : longEnough - help.signatures.begin());
    help.activeParameter = help.signatures[help.activeSignature].activeParameter;
    return help;
}

} // namespace woglac::lsp
