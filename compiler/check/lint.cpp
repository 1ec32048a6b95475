#include "compiler/check/dependency_graph.h"
#include "compiler/check/passes.h"
#include "compiler/support/spelling.h"

#include <set>

namespace woglac::check {
namespace {

void warnOfUnusedVariables(Context& context) {
    for (const Step& step : context.steps) {
        const auto* variable = std::get_if<syntax::Variable>(&step.statement->form);
        if (variable && !variable->isExport && !step.symbol->isNamed && !step.symbol->name.starts_with('_'))
            context.diagnostics.warning(step.symbol->span, "the variable '{}' is never used", step.symbol->name)
                .hint("if that is intended, start its name with '_'");
    }
}

/// Warns where a field that changes with height is read at one height only. Being 3D is not enough: `worldPos()::xy()`
/// is 3D, and is what most spawn conditions are made of.
class HeightLint {
public:
    explicit HeightLint(Context& context) : context_(context), program_(context.program) {
        varying_.resize(program_.exprs.size());
        const DependencyGraph values(program_, DependencyGraph::Reach::Values);
        for (u32 vertex : values.graph().components().order)
            if (vertex < varying_.size() && program_.exprs[vertex].dim == Dim::Solid)
                varying_[vertex] = componentsThatVary(program_.exprs[vertex]);
    }

    void warn() {
        for (const auto& [call, span] : context_.callSites)
            for (std::size_t index = 0; index < program_.exprs[call].args.size(); ++index)
                checkArgument(program_.exprs[call], index, span);
        for (const FramelessUse& condition : context_.framelessUses)
            if (varying_[condition.value] && program_.biomes[condition.biome].set == 0)
                context_.diagnostics.warning(condition.span, "{} is 3D, but is read only at z = 0", condition.what);
        for (const auto& [setting, span] : context_.biomeValueSpans) {
            const ir::BiomeParam& param = program_.biomeParams[setting.first];
            if (varying_[setting.second] && program_.exprs[param.defaultValue].dim != Dim::Solid &&
                program_.edition == 1 && param.set == 0)
                context_.diagnostics.warning(span, "this value of '{}' is 3D, but is read only at z = 0", param.path)
                    .hint("a biome param is 3D only if its default is")
                    .hint(kEditionHint);
        }
    }

private:
    static constexpr u8 kX = 1, kY = 2, kZ = 4, kAll = 7;

    u8 componentsThatVary(const ir::Expr& expr) const {
        if (expr.kind == ir::ExprKind::Variable)
            return varying_[program_.variables[expr.index].value];
        if (expr.kind != ir::ExprKind::Call)
            return kAll;
        const ir::Signature& signature = signatureOf(expr);
        if (signature.name == "worldPos" && expr.args.empty())
            return kZ;
        if (signature.dim == ir::DimRule::OfLast)
            return varying_[expr.args.back()] ? kAll : 0;
        if (signature.dim == ir::DimRule::Solid)
            return kAll;

        static const std::map<std::string_view, u8> kReads{{"x", kX}, {"y", kY}, {"z", kZ}, {"xy", kX | kY}};
        u8 components = 0;
        for (ExprId arg : expr.args) {
            const u8 read = varying_[arg] & (kReads.contains(signature.name) ? kReads.at(signature.name) : kAll);
            const bool staysApart = signature.isComponentwise && program_.exprs[arg].type == expr.type;
            components |= staysApart || !read ? read : kAll;
        }
        return components;
    }

    void checkArgument(const ir::Expr& call, std::size_t index, Span span) {
        const ir::Signature& signature = signatureOf(call);
        const ir::Parameter& parameter = signature.parameter(index);
        const ExprId arg = call.args[index];
        const auto warn = [&](bool isTrap, std::string_view where) {
            if (!isTrap || !warned_.emplace(span.file, span.line, span.column, index).second)
                return;
            Diagnostic& warning =
                context_.diagnostics.warning(span, "the argument '{}' of {} is {}, but is read only at {}",
                                             parameter.name, signature.name, nameOf(program_.exprs[arg].dim), where);
            if (signature.onlyInEdition == 1 &&
                (parameter.role == ir::Role::AtSpawn || parameter.role == ir::Role::Plain))
                warning.hint(kEditionHint);
        };
        switch (parameter.role) {
        case ir::Role::Once:
        case ir::Role::Scale:
        case ir::Role::MaxRadius: return warn(program_.exprs[arg].dim != Dim::Constant, "(0, 0, 0)");
        case ir::Role::SampledLow: return warn(varying_[arg], "z = 0");
        case ir::Role::AtSpawn: return warn(varying_[arg], "z & 15, not at the height of the spawn");
        case ir::Role::Sampled: return warn(varying_[arg] && signature.dim == ir::DimRule::PerChunk, "z = 0 to 15");
        case ir::Role::Plain: {
            // What is 2D by its nature ignores a vector's z, and a param may yet make a call 3D.
            const u8 read = signature.dim == ir::DimRule::Flat ? kX | kY : kAll;
            return warn((varying_[arg] & read) && call.dim != Dim::Solid && !call.usesFrame, "z = 0");
        }
        default: return;
        }
    }

    Context& context_;
    const ir::Program& program_;
    std::vector<u8> varying_; ///< For each expression, a bit for each component that may change with z.
    std::set<std::tuple<u32, u32, u32, std::size_t>> warned_;
};

void warnOfReorderedBlocks(Context& context) {
    // Going backwards: for each component, the block statement that paints first among those further down.
    std::map<const Symbol*, const Step*> firstBelow;
    for (auto step = context.steps.rbegin(); step != context.steps.rend(); ++step) {
        if (!std::holds_alternative<syntax::Block>(step->statement->form) || !step->target)
            continue;
        const Step*& first = firstBelow[step->target];
        if (!first || step->rank < first->rank) {
            first = &*step;
            continue;
        }
        const u32 last = std::ranges::max(step->needs, {}, [&](u32 need) { return context.steps[need].rank; });
        const Symbol& awaited = *context.steps[last].symbol;
        context.diagnostics
            .warning(step->statement->span, "this block statement paints after the one at {}, out of text order",
                     context.diagnostics.placeOf(first->statement->span))
            .hint("it waits for {}; define that, and all that it needs, further up", awaited.title());
    }
}

/// Follows every way from a spawn's entry rule on which nothing has yet given a param a value.
class MissingParamLint {
public:
    explicit MissingParamLint(Context& context) : context_(context), program_(context.program) {}

    void warn() {
        std::set<u32> demanded;
        forEachBody(program_, [&](const ir::FrameBody& body) {
            for (const ir::ParamDeclaration& declaration : body.declarations)
                if (!declaration.defaultValue)
                    demanded.insert(declaration.param);
        });
        const std::vector<u32> entries = demanded.empty() ? std::vector<u32>{} : entryRules();
        for (u32 param : demanded) {
            param_ = param;
            cameFrom_.clear();
            for (u32 rule : entries)
                enterRule(rule, nullptr);
            while (!rulesToOpen_.empty()) {
                const ir::Rule& rule = program_.rules[rulesToOpen_.front()];
                rulesToOpen_.pop_front();
                expand(rule);
            }
        }
    }

private:
    std::vector<u32> entryRules() const {
        const ir::ValueSources sources(program_);
        std::vector<u32> rules;
        for (const ir::Expr& expr : program_.exprs)
            if (stdlib::isSpawn(expr))
                std::ranges::copy(sources.referentsOf(expr.args[0]), std::back_inserter(rules));
        return rules;
    }

    void enterRule(u32 rule, const ir::FrameBody* parent) {
        if (enter(program_.rules[rule].body, parent))
            rulesToOpen_.push_back(rule);
    }

    void expand(const ir::Rule& rule) {
        for (const ir::Expansion& expansion : rule.expansions) {
            if (!enter(expansion.body, &rule.body))
                continue;
            if (expansion.kind == ir::ExpansionKind::Rule)
                enterRule(expansion.target, &expansion.body);
            if (expansion.entries.empty())
                continue;
            const ir::Component& component = program_.components[expansion.target];
            if (enter(component.body, &expansion.body))
                for (u32 node : component.nodes)
                    if (program_.nodes[node].rule)
                        enterRule(*program_.nodes[node].rule, &component.body);
        }
    }

    /// Returns whether the frame is newly reached and leaves its children without the param.
    bool enter(const ir::FrameBody& body, const ir::FrameBody* parent) {
        if (!cameFrom_.try_emplace(&body, parent).second)
            return false;
        const auto declaration = std::ranges::find(body.declarations, param_, &ir::ParamDeclaration::param);
        if (declaration == body.declarations.end())
            return std::ranges::count(body.settings, param_, &ir::ParamSetting::param) == 0;
        if (!declaration->defaultValue)
            report(*declaration, body);
        return false;
    }

    void report(const ir::ParamDeclaration& declaration, const ir::FrameBody& body) {
        const auto& [name, type] = program_.params[param_];
        Diagnostic& warning = context_.diagnostics.warning(
            declaration.span, "the param '{}' may be missing here, which would fail the whole structure", name);
        if (context_.diagnostics.count(Severity::Warning) > Diagnostics::kMaxKept)
            return;
        std::vector<std::string> way;
        for (const ir::FrameBody* frame = &body; frame; frame = cameFrom_.at(frame))
            if (way.empty() || way.back() != frame->path)
                way.push_back(frame->path);
        std::ranges::reverse(way);
        warning.hint("nothing passes a {} of that name on the way {}", nameOf(type), describeWay(std::move(way)));
    }

    Context& context_;
    const ir::Program& program_;
    u32 param_ = 0;
    std::map<const ir::FrameBody*, const ir::FrameBody*> cameFrom_;
    std::deque<u32> rulesToOpen_;
};

} // namespace

void warnOfEmptyGroups(Context& context) {
    for (const Step& step : context.steps) {
        const auto* form = std::get_if<syntax::Expansion>(&step.statement->form);
        if (!form || !form->group)
            continue;
        const u32 component = context.expansions[step.symbol->index].target;
        if (!context.groups[{component, form->group.text}].empty())
            continue;
        Diagnostic& warning = context.diagnostics.warning(
            form->group.span, "the component '{}' has no node '{}', so this expansion never succeeds",
            form->destination.text, form->group.text);
        if (context.diagnostics.count(Severity::Warning) > Diagnostics::kMaxKept)
            continue;
        SpellingHint spelling(form->group.text);
        for (const auto& [group, nodes] : context.groups)
            if (group.first == component && !nodes.empty())
                spelling.consider(group.second);
        spelling.addTo(warning);
    }
}

void lint(Context& context) {
    warnOfUnusedVariables(context);
    HeightLint(context).warn();
    warnOfReorderedBlocks(context);
    MissingParamLint(context).warn();
}

} // namespace woglac::check
