#include "compiler/check/expressions.h"
#include "compiler/check/passes.h"

namespace woglac::check {
namespace {

/// One overload of `resolve` for each form of statement. A statement with an error gets no effect.
/// Effects run after this object is gone, so they hold on to the context alone.
class Resolver {
public:
    explicit Resolver(Context& context) : context_(context), program_(context.program), expressions_(context) {}

    void resolve(Step&, const auto&) {}

    void resolve(Step& step, const syntax::Variable& variable) {
        const Symbol& symbol = *step.symbol;
        const ExprId value = valueFor(symbol, *variable.value, step);
        // An input keeps the needs of its default, so that setting it cannot change the order of effect.
        const auto input = context_.inputValues.find(symbol.index);
        step.effect = [&slot = program_.variables[symbol.index].value,
                       value = input == context_.inputValues.end() ? value : input->second] { slot = value; };
    }

    void resolve(Step& step, const syntax::Function&) { expressions_.checkFunction(*step.symbol); }

    void resolve(Step& step, const syntax::Pragma& pragma) { resolvePragma(context_, step, pragma); }

    void resolve(Step& step, const syntax::ParamDeclaration& param) {
        const Symbol& symbol = *step.symbol;
        std::optional<ExprId> value;
        if (param.defaultValue)
            value = valueFor(symbol, *param.defaultValue, step);
        if (symbol.kind == Kind::BiomeParam && value)
            setBiomeValue(step, symbol, *value, program_.biomeParams[symbol.index].defaultValue);
        else if (step.target)
            step.effect = [&body = context_.bodyOf(*step.target), &symbol, value] {
                body.declarations.push_back({symbol.index, value, symbol.span});
            };
    }

    void resolve(Step& step, const syntax::ParamSetting& setting) {
        const Symbol* target =
            context_.findTarget(step, "a param's value", {Kind::Biome, Kind::Rule, Kind::Expansion, Kind::Component});
        if (target && target->kind == Kind::Biome) {
            if (const Symbol* param = context_.symbols.find(Kind::BiomeParam, setting.name, *step.scopes)) {
                step.need(*param);
                const ExprId value = expressions_.build(*setting.value, step, param->type,
                                                        fmt::format("'{}'", setting.name.text), setting.name.span);
                return setBiomeValue(step, *param, value, program_.biomeParams[param->index].values[target->index]);
            }
        }
        const ExprId value = expressions_.build(*setting.value, step);
        if (!target || target->kind == Kind::Biome || value == kNoExpr)
            return;
        if (splitPath(setting.name).first) {
            context_.diagnostics.error(setting.name.span, "the name of a structure param cannot be a path");
            return;
        }
        const ir::ParamSetting entry{context_.param(setting.name.text, program_.exprs[value].type), value,
                                     setting.name.span};
        context_.mentions.add(setting.name, {StructureParam{entry.param}});
        step.effect = [&body = context_.bodyOf(*target), entry] { body.settings.push_back(entry); };
    }

    void resolve(Step& step, const syntax::Condition& condition) {
        const Span span = step.statement->span;
        if (!context_.findTarget(step, "a condition", {Kind::Biome, Kind::Rule, Kind::Expansion, Kind::Component}))
            return;
        const bool isForBiome = step.target->kind == Kind::Biome;
        const ExprId value =
            expressions_.build(*condition.value, step, Type::Bool,
                               isForBiome ? "a condition without '= mean +- deviation'" : "a condition", span);
        if (isForBiome) {
            context_.framelessUses.push_back({value, span, "a biome's condition", step.target->index});
            step.effect = [&biome = program_.biomes[step.target->index], value] { biome.needs.push_back(value); };
            return;
        }
        step.effect = [&body = context_.bodyOf(*step.target), value, span] {
            body.conditions.push_back({value, span});
        };
    }

    void resolve(Step& step, const syntax::BiomeCondition& condition) {
        const syntax::Expr& variable = *condition.variable;
        if (!context_.findTarget(step, "a condition with a mean and a deviation", {Kind::Biome}))
            return;
        if (variable.kind != syntax::ExprKind::Path) {
            context_.diagnostics.error(variable.span, "a biome's condition takes the name of a Float variable")
                .hint("move this expression into a variable");
            return;
        }
        const ExprId value = expressions_.build(variable, step, Type::Float, "a biome's condition", variable.span);
        context_.framelessUses.push_back({value, variable.span, "a biome's condition", step.target->index});
        step.effect = [&biome = program_.biomes[step.target->index], &condition, value] {
            biome.conditions.push_back({value, condition.fit});
        };
    }

    void resolve(Step& step, const syntax::Expansion& form) {
        ir::Expansion& expansion = context_.expansions[step.symbol->index];
        expansion.priority = form.priority ? form.priority->value : form.destination ? 1 : 999;
        if (form.ratio) {
            expansion.ratio = form.ratio->value;
            if (expansion.ratio < 0)
                context_.diagnostics.error(form.ratio->span, "a probability ratio cannot be negative");
        }
        if (const Symbol* destination = form.destination ? findDestination(step, form) : nullptr) {
            step.need(*destination);
            expansion.kind = form.group ? ir::ExpansionKind::Component : ir::ExpansionKind::Rule;
            expansion.target = destination->index;
            if (form.group)
                context_.mentions.add(form.group, {NodeGroup{destination->index, form.group.text}});
        }
    }

    void resolve(Step& step, const syntax::Node& form) {
        const auto* position = std::get_if<syntax::Position>(&form.where);
        if (position || step.voxels)
            context_.findTarget(step, "a node", {Kind::Component});
        const Symbol* rule = form.rule ? context_.symbols.find(Kind::Rule, form.rule, *step.scopes) : nullptr;
        if (rule)
            step.need(*rule);
        std::vector<ExprId> positions = position ? std::vector{build(*position, step)} : voxelPositions(step);
        if (!step.target)
            return;

        step.effect = [&context = context_, &step, &form, rule, positions = std::move(positions)] {
            for (u32 offset = 0; offset < positions.size(); ++offset) {
                const u32 index = step.symbol->index + offset;
                ir::Node& node = context.program.nodes[index];
                node.component = step.target->index;
                node.position = positions[offset];
                node.orientation = form.orientation;
                node.rule = rule ? std::optional(rule->index) : std::nullopt;
                node.allowRotation = form.orientation && form.orientation->facing >= Side::ZMinus;
                node.adjacent = form.adjacent;
                node.horizontalEdge = form.horizontalEdge;
                node.verticalEdge = form.verticalEdge;
                context.program.components[node.component].nodes.push_back(index);
                if (form.name)
                    context.groups[{node.component, form.name.text}].push_back(index);
            }
        };
    }

    void resolve(Step& step, const syntax::Area& form) {
        const ir::Area area{step.statement->span,
                            {build(form.corners[0], step), build(form.corners[1], step)},
                            context_.areaNamed(form.name.text),
                            form.mayOverlap,
                            form.mustOverlap,
                            form.isVirtual};
        if (const Symbol* target = context_.findTarget(step, "an area", {Kind::Component}))
            step.effect = [&component = program_.components[target->index], area] { component.areas.push_back(area); };
    }

    void resolve(Step& step, const syntax::Block& form) {
        ir::BlockStatement block{.span = step.statement->span, .voxels = step.voxels};
        const auto* corner = std::get_if<syntax::Position>(&form.where);
        if (corner)
            block.corners.fill(build(*corner, step));
        if (form.farCorner)
            block.corners[1] = build(*form.farCorner, step);
        block.value = expressions_.build(*form.value, step, Type::Block, "what a block statement paints", block.span);
        if ((corner || step.voxels) && context_.findTarget(step, "a block statement", {Kind::Component}))
            step.effect = [&component = program_.components[step.target->index], block] {
                component.blocks.push_back(block);
            };
    }

private:
    ExprId valueFor(const Symbol& symbol, const syntax::Expr& expr, Step& step) {
        return expressions_.build(expr, step, symbol.type, fmt::format("'{}'", symbol.name), symbol.span);
    }

    void setBiomeValue(Step& step, const Symbol& param, ExprId value, auto& slot) {
        context_.biomeValueSpans.try_emplace({param.index, value}, step.statement->span);
        step.effect = [&slot, value] { slot = value; };
    }

    const Symbol* findDestination(const Step& step, const syntax::Expansion& form) {
        const syntax::Name& path = form.destination;
        if (form.group)
            return context_.symbols.find(Kind::Component, path, *step.scopes);
        const Symbol* found = context_.symbols.find(path, *step.scopes);
        if (!found || found->kind == Kind::Rule)
            return found;
        Diagnostic& error =
            context_.diagnostics.error(path.span, "'{}' is {}, not a rule", path.text, describe(found->kind));
        if (found->kind == Kind::Component)
            error.hint("an expansion enters a component at a group of nodes: '{}::group'", path.text);
        return nullptr;
    }

    ExprId build(const syntax::Position& position, Step& step) {
        const syntax::Exprs parts = position.parts;
        if (parts.size() == 1)
            return expressions_.build(*parts[0], step, Type::Float3, "a position", parts[0]->span);
        if (parts.size() != 3) {
            context_.diagnostics.error(position.span, "a position is three Floats or one Float3");
            return kNoExpr;
        }
        std::vector<ExprId> coordinates;
        for (const syntax::Expr* part : parts)
            coordinates.push_back(expressions_.build(*part, step, Type::Float, "a coordinate", part->span));
        return std::ranges::count(coordinates, kNoExpr) > 0 ? kNoExpr
                                                            : context_.call("float3", coordinates, position.span);
    }

    std::vector<ExprId> voxelPositions(const Step& step) {
        const Span span = step.statement->span;
        const auto number = [&](i32 coordinate) { return context_.number(static_cast<float>(coordinate), span); };
        std::vector<ExprId> positions;
        if (step.voxels)
            for (const auto& [x, y, z] : *step.voxels)
                positions.push_back(context_.call("float3", {number(x), number(y), number(z)}, span));
        return positions;
    }

    Context& context_;
    ir::Program& program_;
    Expressions expressions_;
};

} // namespace

void resolve(Context& context) {
    Resolver resolver(context);
    for (Step& step : context.steps)
        std::visit([&](const auto& form) { resolver.resolve(step, form); }, step.statement->form);
}

} // namespace woglac::check
