#include "compiler/check/pragmas.h"
#include "compiler/support/id.h"
#include "tools/lsp/features.h"

#include <fmt/format.h>

#include <cmath>

namespace woglac::lsp {
namespace {

using check::Kind;

struct Description {
    std::string declaration, comment;
    bool isUsers = false; ///< Whether the comment is the author's.
};

/// An author's comment may mark up its words, but must not bring in tags, links or pictures.
std::string asMarkdownText(std::string_view comment) {
    std::string text;
    for (const char character : comment)
        text.append(character == '<' || character == '[' || character == '\\' ? "\\" : "") += character;
    return text;
}

std::string declarationOf(const check::Symbol& symbol, const syntax::Statement& statement) {
    const std::string typed = fmt::format("{} {}", nameOf(symbol.type), symbol.path());
    if (const auto* variable = std::get_if<syntax::Variable>(&statement.form))
        return fmt::format("{}{}{}", variable->isExport ? "export " : "", variable->isInput ? "input " : "", typed);
    switch (symbol.kind) {
    case Kind::Function: return std::get<syntax::Function>(statement.form).signature();
    case Kind::Param: return fmt::format("param {} {}", nameOf(symbol.type), symbol.name);
    case Kind::BiomeParam: return "biome param " + typed;
    case Kind::Node: return fmt::format("node {}", std::get<syntax::Node>(statement.form).name.text);
    default: break;
    }
    return fmt::format("{} {}", nounOf(symbol.kind), symbol.path());
}

Description describe(const check::Model& model, const check::Referent& referent) {
    const auto ofFunction = [&] {
        const Callable function = describeCallable(model, referent);
        return Description{function.signature, function.description};
    };
    const Overloaded visit{
        [&](const check::Symbol* symbol) {
            const syntax::Statement& statement = *model.definitionOf(*symbol).syntax;
            return Description{declarationOf(*symbol, statement), model.commentOn(statement), true};
        },
        [](const syntax::Parameter* parameter) {
            return Description{fmt::format("{} {}", nameOf(parameter->type), parameter->name.text)};
        },
        [&](check::StructureParam param) {
            const auto& [name, type] = model.params[param.index];
            return Description{fmt::format("param {} {}", nameOf(type), name)};
        },
        [](check::NodeGroup group) { return Description{fmt::format("node {}", group.name)}; },
        [](check::AreaName area) { return Description{fmt::format("area {}", area.name)}; },
        [&](const ir::Signature*) { return ofFunction(); },
        [&](const syntax::Function*) { return ofFunction(); },
    };
    return std::visit(visit, referent);
}

/// Empty if nothing is known.
std::string wordsFor(std::pair<float, float> bounds) {
    const auto [lowest, highest] = bounds;
    if (lowest == highest)
        return fmt::to_string(lowest);
    if (std::isfinite(lowest) && std::isfinite(highest))
        return fmt::format("from {:.5g} to {:.5g}", lowest, highest);
    return std::isfinite(lowest)    ? fmt::format("at least {:.5g}", lowest)
           : std::isfinite(highest) ? fmt::format("at most {:.5g}", highest)
                                    : "";
}

std::string rangeOf(Program& program, ir::ExprId value, Type type) {
    if (type != Type::Float && type != Type::Float2 && type != Type::Float3)
        return {};
    const auto bounds = program.compilation.boundsOf(value);
    std::string text;
    for (std::size_t i = 0; bounds && i < bounds->size(); ++i)
        if (const std::string words = wordsFor((*bounds)[i]); !words.empty())
            text += type == Type::Float ? ", " + words : fmt::format(", {} {}", "xyz"[i], words);
    return text;
}

std::optional<Description> describePragma(std::string_view name) {
    const auto pragma = std::ranges::find(check::pragmas(), name, &check::Pragma::name);
    if (pragma == check::pragmas().end())
        return std::nullopt;
    return Description{fmt::format("pragma {}", name),
                       fmt::format("It applies to {}, and takes {}.", describe(pragma->target), pragma->values())};
}

} // namespace

std::optional<Hover> hoverAt(const Cursor& cursor, Painter& painter, bool takesMarkdown) {
    const Token* token = cursor.token();
    if (!token)
        return std::nullopt;
    const bool isPragma = cursor.namesPragma(*token);
    const std::optional<check::Mention> mention = isPragma ? std::nullopt : cursor.mentionOf(*token);
    const std::optional<Description> description = mention    ? describe(cursor.model, mention->referent)
                                                   : isPragma ? describePragma(token->text)
                                                              : std::nullopt;
    if (!description)
        return std::nullopt;

    std::string traits, picture;
    if (const auto value = mention ? cursor.model.valueOf(*mention) : std::nullopt) {
        const auto& [id, known] = *value;
        traits = fmt::format("{}{}", nameOf(known.dim), known.usesFrame ? ", in a structure's frame" : "");
        if (cursor.program->isValid && !known.usesFrame) {
            traits += rangeOf(*cursor.program, id, known.type);
            picture = known.dim == Dim::Constant ? "" : painter.draw(cursor.program, id, takesMarkdown);
        }
    }
    std::vector<std::string> parts{
        takesMarkdown ? fmt::format("```woglac\n{}\n```", description->declaration) : description->declaration, traits,
        takesMarkdown && description->isUsers ? asMarkdownText(description->comment) : description->comment, picture};
    std::erase(parts, "");
    return Hover{{takesMarkdown ? "markdown" : "plaintext", fmt::to_string(fmt::join(parts, "\n\n"))},
                 cursor.document.text.rangeOf(token->text)};
}

} // namespace woglac::lsp
