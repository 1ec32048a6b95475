#include "compiler/check/dependency_graph.h"
#include "compiler/check/passes.h"
#include "compiler/support/id.h"

namespace woglac::check {
namespace {

/// The passes have noted the names that they looked up. These are the others.
void mentionDefinitions(const Step& step, Mentions& mentions) {
    const auto define = [&](const syntax::Name& name, const Referent& referent) {
        if (name)
            mentions.add(name, {referent, true});
    };
    const Overloaded visit{
        [&](const syntax::Function& function) {
            define(function.name, step.symbol);
            for (const syntax::Parameter& parameter : function.parameters)
                define(parameter.name, &parameter);
        },
        [&](const syntax::Scope& scope) {
            if (!scope.extends)
                define(scope.name, step.symbol);
        },
        [&](const syntax::Variable& variable) { define(variable.name, step.symbol); },
        [&](const syntax::ParamDeclaration& param) { define(param.name, step.symbol); },
        [&](const syntax::Node& node) { define(node.name, step.symbol); },
        [&](const syntax::Area& area) { define(area.name, AreaName{area.name.text}); },
        [](const auto&) {},
    };
    std::visit(visit, step.statement->form);
}

void attachToTokens(const Mentions& mentions, Model& model) {
    for (const auto& [place, mention] : mentions.all) {
        const auto [file, line, column] = place.first;
        const std::vector<syntax::Token>& tokens = model.files[file].tokens;
        auto token = syntax::tokenFrom(tokens, {file, line, column});
        for (u32 dots = 0; dots < place.second || token->kind == syntax::TokenKind::Comment; ++token)
            dots += token->text == ".";
        model.mentions.emplace(&*token, mention);
    }
}

std::vector<std::optional<Traits>> traitsOf(const ir::Program& program) {
    std::vector<std::optional<Traits>> traits(program.exprs.size());
    const DependencyGraph values(program, DependencyGraph::Reach::Values);
    for (const u32 id : values.graph().components().order) {
        if (id >= traits.size())
            continue;
        const ir::Expr& expr = program.exprs[id];
        const bool isLost = expr.kind == ir::ExprKind::Variable && program.variables[expr.index].value == kNoExpr;
        const auto isSound = [&](u32 source) { return source >= traits.size() || traits[source]; };
        if (!isLost && std::ranges::all_of(values.graph().successors(id), isSound))
            traits[id] = {expr.type, expr.dim, expr.usesFrame};
    }
    return traits;
}

} // namespace

void fillModel(Context& context, Model& model) {
    for (const Step& step : context.steps) {
        model.statements.push_back({step.statement, step.scopes, step.inside, step.symbol, step.target});
        if (step.symbol || std::holds_alternative<syntax::Area>(step.statement->form))
            mentionDefinitions(step, context.mentions);
    }
    attachToTokens(context.mentions, model);
    model.symbols = context.symbols.release();

    const ir::Program& program = context.program;
    model.edition = program.edition;
    model.params = program.params;
    for (const ir::Variable& variable : program.variables)
        model.variableValues.push_back(variable.value);
    if (!context.isKnown.empty())
        model.traits = traitsOf(program);
}

} // namespace woglac::check
