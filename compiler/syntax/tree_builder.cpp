#include "compiler/syntax/tree_builder.h"

#include "compiler/support/block_states.h"
#include "compiler/support/stack.h"
#include "compiler/support/text.h"
#include "compiler/syntax/parser.h"

namespace woglac::syntax {
namespace {

using antlr4::ParserRuleContext;
using Lexeme = antlr4::Token;

// Expressions are most of a program, so their children are taken by position: the generated accessors search by type.
template <class Rule = ParserRuleContext>
Rule& ruleAt(ParserRuleContext& parent, std::size_t index) {
    return *static_cast<Rule*>(parent.children[index]);
}

Lexeme& tokenAt(ParserRuleContext& parent, std::size_t index) {
    return *static_cast<antlr4::tree::TerminalNode*>(parent.children[index])->getSymbol();
}

ScopeKind scopeKindOf(Grammar::TargetKindContext* word) {
    if (!word)
        return ScopeKind::Namespace;
    const std::string text = word->getText();
    return text == "biome" ? ScopeKind::Biome : text == "rule" ? ScopeKind::Rule : ScopeKind::Component;
}

Type typeOf(Grammar::TypeContext& word) { return *typeNamed(word.getText()); }

class TreeBuilder {
public:
    TreeBuilder(File& file, u32 fileIndex) : file_(file), fileIndex_(fileIndex) {}

    Statement statement(Grammar::StatementContext& tree) {
        Statement result{.form = Braces{}, .span = span(*tree.start)};
        if (tree.body()) {
            result.form = Scope{scopeKindOf(tree.targetKind()), name(tree.path()), tree.start->getText() == "extend"};
        } else if (tree.member()) {
            if (tree.targetKind())
                result.target = {scopeKindOf(tree.targetKind()), name(tree.path())};
            result.form = member(*tree.member(), result.target);
        } else if (tree.definition()) {
            result.form = definition(*tree.definition());
        } else if (tree.pragma()) {
            result.form = pragma(*tree.pragma());
        } else {
            result.form = Import{fileName(*tree.importFile()->String()->getSymbol())};
        }
        return result;
    }

    Statement statement(Grammar::VoxelMappingContext& tree) {
        std::vector<PaletteIndices::Range> ranges;
        for (Grammar::RangeContext* given : tree.range())
            ranges.push_back(range(*given));
        const PaletteIndices indices{file_.keep<PaletteIndices::Range>(ranges)};
        return {.form = tree.nodeDetails() ? Form(node(indices, *tree.nodeDetails()))
                                           : Form(Block{indices, std::nullopt, expression(*tree.expression())}),
                .span = ranges.empty() ? span(*tree.start) : ranges[0].first.span};
    }

private:
    Form definition(Grammar::DefinitionContext& tree) {
        const Type type = typeOf(*tree.type());
        if (!tree.parameters())
            return Variable{type, name(tree.path()), expression(*tree.expression()), tree.isExport != nullptr,
                            tree.isInput != nullptr};
        if (tree.isExport || tree.isInput)
            throw SyntaxError{span(*tree.start), fmt::format("a function cannot be an {}", tree.start->getText())};
        std::vector<Parameter> parameters;
        for (Grammar::ParameterContext* parameter : tree.parameters()->parameter())
            parameters.push_back({typeOf(*parameter->type()), name(parameter->name())});
        return Function{type, name(tree.path()), std::move(parameters), expression(*tree.expression())};
    }

    Pragma pragma(Grammar::PragmaContext& tree) {
        Pragma result{name(tree.path()), true, span(*tree.path())};
        if (tree.signedNumber()) {
            const Number value = number(*tree.signedNumber());
            return {result.name, value.value, value.span};
        }
        if (tree.truth)
            return {result.name, tree.truth->getText() == "true", span(*tree.truth)};
        if (tree.name() || tree.BlockUid() || tree.String())
            result.value = std::monostate{};
        return result;
    }

    Form member(Grammar::MemberContext& tree, const Target& target) {
        if (auto* param = tree.param()) {
            const Expr* value = param->expression() ? expression(*param->expression()) : nullptr;
            if (param->type())
                return ParamDeclaration{typeOf(*param->type()), name(param->path()), value};
            return ParamSetting{name(param->path()), value};
        }
        if (auto* condition = tree.condition()) {
            const Expr* value = expression(*condition->expression());
            if (condition->range())
                return BiomeCondition{value, fit(*condition)};
            return Condition{value};
        }
        if (auto* expansion = tree.expansion()) {
            if (target.kind != ScopeKind::Rule)
                throw SyntaxError{span(*tree.start), "an expansion starts with 'rule'", "write 'rule -> ...'"};
            const auto optional = [&](auto* given) { return given ? std::optional(number(*given)) : std::nullopt; };
            return Expansion{name(expansion->path()), name(expansion->name()), optional(expansion->priority),
                             optional(expansion->ratio)};
        }
        if (auto* area = tree.area())
            return Area{{position(*area->arguments(0)), position(*area->arguments(1))},
                        name(area->name()),
                        area->mayOverlap != nullptr,
                        area->mustOverlap != nullptr,
                        area->isVirtual != nullptr};
        if (auto* block = tree.block())
            return Block{position(*block->arguments(0)),
                         block->arguments(1) ? std::optional(position(*block->arguments(1))) : std::nullopt,
                         expression(*block->expression())};
        if (tree.node())
            return node(position(*tree.node()->arguments()), *tree.node()->nodeDetails());
        if (target.kind != ScopeKind::Component || target.path)
            throw SyntaxError{span(*tree.start), "an include is written 'component include', inside its component"};
        return Include{fileName(*tree.include()->String()->getSymbol())};
    }

    PaletteIndices::Range range(Grammar::RangeContext& tree) {
        const Number first = number(*tree.signedNumber(0));
        if (!tree.signedNumber(1))
            return {first};
        const Number last = number(*tree.signedNumber(1));
        if (last.value < first.value)
            throw SyntaxError{span(tree), "this range runs backwards",
                              fmt::format("write '{} .. {}'", last.value, first.value)};
        return {first, last};
    }

    ir::BiomeFit fit(Grammar::ConditionContext& tree) {
        const auto [low, high] = range(*tree.range());
        const Number deviation = number(*tree.deviation);
        if (high && deviation.value <= 0)
            throw SyntaxError{deviation.span, "the deviation of a range must be above 0",
                              "for a hard limit, write a Bool, as in 'condition isBetween(heat, 0.2, 0.6);'"};
        return {low.value, high.value_or(low).value, deviation.value};
    }

    const Expr* block(const Lexeme& token) {
        try {
            return make(ExprKind::Block, {file_.keep(canonicalUid(token.getText())), span(token)});
        } catch (const BadStates& fault) {
            throw SyntaxError{span(token), fault.what(), fault.hint};
        }
    }

    Node node(Where where, Grammar::NodeDetailsContext& tree) {
        Node result{where, name(tree.name()), name(tree.path())};
        if (Grammar::NodeFlagsContext* flags = tree.nodeFlags()) {
            result.orientation = orientation(*flags);
            result.adjacent = flags->inPlace == nullptr;
            result.horizontalEdge = flags->horizontalEdge != nullptr;
            result.verticalEdge = flags->verticalEdge != nullptr;
        }
        return result;
    }

    Orientation orientation(Grammar::NodeFlagsContext& flags) {
        const Side facing = side(*flags.side(0));
        if (!flags.side(1))
            return {facing, axisOf(facing) == 2 ? Side::XPlus : Side::ZPlus};
        const Side up = side(*flags.side(1));
        if (axisOf(up) == axisOf(facing))
            throw SyntaxError{span(*flags.side(1)), "a node's up side must be perpendicular to the side that it faces"};
        return {facing, up};
    }

    Side side(Grammar::SideContext& tree) {
        const std::string axis = tree.start->getText();
        if (axis != "x" && axis != "y" && axis != "z")
            throw SyntaxError{span(tree), fmt::format("'{}' is no side", tree.getText()),
                              "the sides are x+ x- y+ y- z+ z-"};
        return static_cast<Side>((axis[0] - 'x') * 2 + (tree.sign->getType() != Grammar::Minus));
    }

    Position position(Grammar::ArgumentsContext& tree) {
        return {file_.keep<const Expr*>(arguments({}, tree.expression())), span(tree)};
    }

    const Expr* expression(Grammar::ExpressionContext& tree) {
        std::size_t index = tree.children.size() - 1;
        limitChain(tree, index / 2);
        const Expr* result = binary(ruleAt(tree, index));
        for (; index > 0; index -= 2) {
            auto& branch = ruleAt<Grammar::BranchContext>(tree, index - 1);
            std::vector args{binary(ruleAt(tree, index - 2))};
            if (branch.expression())
                args.push_back(withStack([&] { return expression(*branch.expression()); }));
            args.push_back(result);
            result = make(ExprKind::Select, {"?:", span(*branch.start)}, args);
        }
        return result;
    }

    /// Any rule from `disjunction` down to `operand`.
    const Expr* binary(ParserRuleContext& tree) {
        if (tree.getRuleIndex() == Grammar::RuleOperand)
            return operand(tree);
        limitChain(tree, tree.children.size() / 2);
        const Expr* result = binary(ruleAt(tree, 0));
        for (std::size_t index = 1; index < tree.children.size(); index += 2)
            result = make(ExprKind::Operator, name(tokenAt(tree, index)), {{result, binary(ruleAt(tree, index + 1))}});
        return result;
    }

    const Expr* operand(ParserRuleContext& tree) {
        limitChain(tree, tree.children.size() - 1);
        std::size_t prefixes = 0;
        while (dynamic_cast<antlr4::tree::TerminalNode*>(tree.children[prefixes]))
            ++prefixes;
        auto& core = ruleAt<Grammar::PrimaryContext>(tree, prefixes);
        const std::size_t firstCall = prefixes + 1;

        // A minus that touches a number is part of it, and so binds tighter than `::`.
        const bool isNegative = prefixes > 0 && core.start->getType() == Grammar::Number &&
                                tokenAt(tree, prefixes - 1).getType() == Grammar::Minus &&
                                tokenAt(tree, prefixes - 1).getStopIndex() + 1 == core.start->getStartIndex();
        const Expr* result = isNegative ? literal(number(tokenAt(tree, --prefixes), *core.start)) : primary(core);

        for (std::size_t index = firstCall; index < tree.children.size(); ++index) {
            auto& call = ruleAt<Grammar::MethodCallContext>(tree, index);
            result = make(ExprKind::Call, name(call.path()), arguments({result}, call.arguments()->expression()));
        }
        while (prefixes > 0)
            result = make(ExprKind::Operator, name(tokenAt(tree, --prefixes)), {{result}});
        return result;
    }

    const Expr* primary(Grammar::PrimaryContext& tree) {
        switch (tree.start->getType()) {
        case Grammar::Number: return literal(number(*tree.start, *tree.start));
        case Grammar::BlockUid: return block(*tree.start);
        case Grammar::String: return make(ExprKind::FileName, fileName(*tree.start));
        case Grammar::LeftParen: return expression(*tree.expression(0));
        default: break;
        }
        if (tree.isArea)
            return make(ExprKind::Area, name(*tree.start), arguments({}, tree.arguments()->expression()));
        if (Grammar::PathContext* path = tree.path()) {
            if (tree.children.size() == 1)
                return make(ExprKind::Path, name(path));
            if (tree.arguments())
                return make(ExprKind::Call, name(path), arguments({}, tree.arguments()->expression()));
            return make(ExprKind::Biome, tree.name() ? name(tree.name()) : Name{{}, span(*tree.start)},
                        arguments({make(ExprKind::Path, name(path))}, tree.expression()));
        }
        if (tree.signedNumber())
            return literal(number(*tree.signedNumber()));
        return keep({ExprKind::Bool, tree.start->getText() == "true" ? 1.0f : 0.0f, span(tree)});
    }

    std::vector<const Expr*> arguments(std::vector<const Expr*> leading,
                                       const std::vector<Grammar::ExpressionContext*>& rest) {
        for (Grammar::ExpressionContext* argument : rest)
            leading.push_back(expression(*argument));
        return leading;
    }

    void limitChain(ParserRuleContext& tree, std::size_t operators) {
        if (operators > kMaxChain)
            throw SyntaxError{span(*tree.start), fmt::format("more than {} operators in one chain", kMaxChain),
                              "move a part of it into a variable"};
    }

    Number number(Grammar::SignedNumberContext& tree) { return number(*tree.start, *tree.stop); }

    /// `first` is a minus sign, or else the digits too.
    Number number(const Lexeme& first, const Lexeme& digits) {
        const std::optional<float> value = parseFloat(digits.getText());
        if (!value)
            throw SyntaxError{span(digits), "this number is beyond the range of a Float",
                              "the largest is 3.4028235e38"};
        return {&first == &digits ? *value : -*value, span(first, digits)};
    }

    const Expr* keep(const Expr& expr) { return file_.keep<Expr>({&expr, 1}).data(); }
    const Expr* literal(Number number) { return keep({ExprKind::Number, number.value, number.span}); }
    const Expr* make(ExprKind kind, Name name, Exprs args = {}) {
        return keep({kind, 0, name.span, name.text, file_.keep(args)});
    }

    Name name(const Lexeme& token) { return {file_.keep(token.getText()), span(token)}; }
    Name name(ParserRuleContext* tree) {
        if (!tree)
            return {};
        return tree->start == tree->stop ? name(*tree->start) : Name{file_.keep(tree->getText()), span(*tree)};
    }
    Name fileName(const Lexeme& string) {
        const Name quoted = name(string);
        return {quoted.text.substr(1, quoted.text.size() - 2), quoted.span};
    }

    Span span(const Lexeme& token) const { return spanOf(token, fileIndex_); }
    Span span(const ParserRuleContext& tree) const { return span(*tree.start, *tree.stop); }
    Span span(const Lexeme& first, const Lexeme& last) const {
        Span result = span(first);
        result.length = last.getStopIndex() + 1 - first.getStartIndex();
        return result;
    }

    File& file_;
    u32 fileIndex_;
};

} // namespace

Span spanOf(const Lexeme& token, u32 file) {
    return {file, static_cast<u32>(token.getLine()), static_cast<u32>(token.getCharPositionInLine() + 1),
            static_cast<u32>(token.getStopIndex() + 1 - token.getStartIndex())};
}

Statement buildStatement(Grammar::StatementContext& tree, File& file, u32 fileIndex) {
    return TreeBuilder(file, fileIndex).statement(tree);
}

Statement buildStatement(Grammar::VoxelMappingContext& tree, File& file, u32 fileIndex) {
    return TreeBuilder(file, fileIndex).statement(tree);
}

} // namespace woglac::syntax
