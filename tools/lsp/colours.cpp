#include "compiler/support/id.h"
#include "tools/lsp/features.h"

#include <fmt/format.h>

namespace woglac::lsp {
namespace {

struct Colour {
    std::string_view type;
    std::vector<std::string_view> modifiers;
};

std::string_view typeOf(check::Kind kind) {
    switch (kind) {
    case check::Kind::Namespace: return "namespace";
    case check::Kind::Biome: return "enum";
    case check::Kind::Rule: return "struct";
    case check::Kind::Component: return "class";
    case check::Kind::Variable: return "variable";
    case check::Kind::Function: return "function";
    case check::Kind::Node: return "enumMember";
    default: return "property";
    }
}

Colour colourOf(const check::Model& model, const check::Mention& mention) {
    const Overloaded visit{
        [](const check::Symbol* symbol) { return Colour{typeOf(symbol->kind)}; },
        [](const syntax::Parameter*) { return Colour{"parameter"}; },
        [](check::StructureParam) { return Colour{"property"}; },
        [](check::NodeGroup) { return Colour{"enumMember"}; },
        [](check::AreaName) { return Colour{"enumMember"}; },
        [](const ir::Signature*) { return Colour{"function", {"defaultLibrary"}}; },
        [](const syntax::Function*) { return Colour{"function", {"defaultLibrary"}}; },
    };
    Colour colour = std::visit(visit, mention.referent);
    if (mention.defines)
        colour.modifiers.emplace_back("declaration");
    if (const auto value = model.valueOf(mention); value && colour.type == "variable") {
        const Dim dim = value->second.dim;
        colour.modifiers.emplace_back(dim == Dim::Constant ? "readonly" : dim == Dim::Solid ? "solid" : "flat");
    }
    return colour;
}

std::optional<Colour> colourOf(const Source& source, const Token& token) {
    switch (token.kind) {
    case TokenKind::Keyword: return Colour{"keyword"};
    case TokenKind::Type: return Colour{"type"};
    case TokenKind::Number: return Colour{"number"};
    case TokenKind::BlockUid: return Colour{"enumMember"};
    case TokenKind::String: return Colour{"string"};
    case TokenKind::Comment: return Colour{"comment"};
    default: break;
    }
    if (source.namesPragma(token))
        return Colour{"macro"};
    const std::optional<check::Mention> mention = source.mentionOf(token);
    return mention ? std::optional(colourOf(source.model, *mention)) : std::nullopt;
}

u32 indexOf(std::string_view name, const auto& legend) { return std::ranges::find(legend, name) - legend.begin(); }

} // namespace

SemanticTokens coloursOf(const Source& source) {
    SemanticTokens all;
    Position previous;
    for (const Token& token : source.tokens) {
        const std::optional<Colour> colour = colourOf(source, token);
        if (!colour)
            continue;
        u32 modifiers = 0;
        for (const std::string_view modifier : colour->modifiers)
            modifiers |= 1U << indexOf(modifier, kTokenModifiers);
        // Editors take one line at a time, each placed from the one before.
        for (std::string_view rest = token.text; !rest.empty();) {
            const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
            rest.remove_prefix(std::min(line.size() + 1, rest.size()));
            if (line.empty())
                continue;
            const auto [start, end] = source.document.text.rangeOf(line);
            all.data.insert(all.data.end(),
                            {start.line - previous.line,
                             start.character - (start.line == previous.line ? previous.character : 0),
                             end.character - start.character, indexOf(colour->type, kTokenTypes), modifiers});
            previous = start;
        }
    }
    return all;
}

std::vector<InlayHint> hintsIn(const Source& source, Range range) {
    std::vector<InlayHint> hints;
    for (const Token& token : source.tokens) {
        const check::Mention* mention = source.model.mentionOf(token);
        const auto value = mention && mention->defines ? source.model.valueOf(*mention) : std::nullopt;
        if (!value)
            continue;
        if (const Position end = source.document.text.rangeOf(token.text).end; range.start <= end && end <= range.end)
            hints.push_back({end, fmt::format(": {}", nameOf(value->second.dim))});
    }
    return hints;
}

} // namespace woglac::lsp
