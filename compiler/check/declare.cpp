#include "compiler/check/includes.h"
#include "compiler/check/passes.h"

namespace woglac::check {
namespace {

constexpr std::string_view kDeclareFirst = "what receives a definition, an expansion or an 'extend' must be declared "
                                           "earlier in the text";

// Each of these bounds a product, which a short source could otherwise make as large as it likes.
constexpr std::size_t kMaxScopePath = 4096; // Every member has a copy of it.
constexpr std::size_t kMaxNodes = std::size_t{1} << 20;

/// Has been reported.
struct PastLimit {};

class Declarer {
public:
    using Statements = std::span<const syntax::Statement* const>;

    explicit Declarer(Context& context)
        : context_(context), symbols_(context.symbols), program_(context.program), includes_(context) {}

    void add(const syntax::Statement& statement, Statements following) {
        following_ = following;
        chains_.resize(statement.depth + 1);
        Step& step = context_.steps.emplace_back(Step{&statement, chains_.back()});
        std::visit([&](const auto& form) { declare(step, form); }, statement.form);
        limit(program_.biomes.size() * program_.biomeParams.size(), kMaxBiomeValues,
              "pairs of a biome and a biome param", statement.span);
    }

private:
    void limit(std::size_t count, std::size_t most, std::string_view what, Span span) {
        if (count <= most)
            return;
        context_.diagnostics.error(span, "more than {} {}", most, what);
        throw PastLimit{};
    }

    /// Most statements define nothing.
    void declare(Step&, const auto&) {}

    void declare(Step& step, const syntax::Scope& scope) {
        const Kind kind = kindOf(scope.kind);
        Symbol* existing = scope.extends ? symbols_.find(kind, scope.name, *step.scopes, kDeclareFirst) : nullptr;
        if (existing)
            return open(*existing);

        Symbol& symbol = scope.extends ? create(step, kind, splitPath(scope.name).second, scope.name.span, limbo(step))
                                       : create(step, kind, scope.name);
        Symbol& holder = symbols_.define(symbol);
        const auto append = [&](auto& table, auto entry) {
            symbol.index = table.size();
            table.push_back(std::move(entry));
        };
        if (kind == Kind::Biome)
            context_.biomeSymbols.push_back(&symbol);
        if (kind == Kind::Namespace)
            symbol.index = namespaces_++;
        else if (kind == Kind::Biome)
            append(program_.biomes, ir::Biome{symbol.path()});
        else if (kind == Kind::Rule)
            append(program_.rules, ir::Rule{{symbol.path(), symbol.span}});
        else if (kind == Kind::Component)
            append(program_.components, ir::Component{{symbol.path(), symbol.span}});
        open(holder.kind == kind ? holder : symbol);
    }

    void declare(Step& step, const syntax::Braces&) { openAnonymous(step, Kind::Braces); }

    void declare(Step& step, const syntax::Variable& variable) {
        Symbol& symbol = create(step, Kind::Variable, variable.name);
        symbol.type = variable.type;
        symbol.index = program_.variables.size();
        const bool isFirst = &symbols_.define(symbol) == &symbol;
        program_.variables.push_back({symbol.path(), kNoExpr, !symbol.isLocal(), symbol.span, variable.isInput});

        if (variable.isExport && symbol.parent->kind == Kind::Root && isFirst)
            program_.exports.push_back(
                {symbol.name, context_.intern(ir::ExprKind::Variable, symbol.type, symbol.index, symbol.span)});
        else if (variable.isExport && !symbol.isBroken)
            context_.diagnostics
                .warning(step.statement->span, "'{}' cannot be requested, although it is exported", symbol.name)
                .hint("only variables directly in the root scope can");
    }

    void declare(Step& step, const syntax::Function& function) {
        symbols_.defineFunction(create(step, Kind::Function, function.name), function.parameterTypes());
    }

    void declare(Step& step, const syntax::ParamDeclaration& param) {
        const bool isForBiomes = step.statement->target.kind == syntax::ScopeKind::Biome;
        Symbol& symbol = isForBiomes ? createBiomeParam(step, param) : createStructureParam(step, param);
        symbol.type = param.type;
        symbols_.define(symbol);
    }

    Symbol& createBiomeParam(Step& step, const syntax::ParamDeclaration& param) {
        if (const syntax::Name& biome = step.statement->target.path)
            context_.diagnostics.error(biome.span, "a biome param is declared for all biomes, not for one")
                .hint("to set it in this biome, leave out the type and write '='");
        else if (!param.defaultValue)
            context_.diagnostics.error(param.name.span, "the biome param '{}' needs a default", param.name.text)
                .hint("add '?= value'");
        Symbol& symbol = create(step, Kind::BiomeParam, param.name);
        symbol.index = program_.biomeParams.size();
        context_.biomeParamSymbols.push_back(&symbol);
        program_.biomeParams.push_back({symbol.path(), kNoExpr, {}});
        return symbol;
    }

    Symbol& createStructureParam(Step& step, const syntax::ParamDeclaration& param) {
        const auto [prefix, name] = splitPath(param.name);
        if (prefix)
            context_.diagnostics.error(param.name.span, "the name of a structure param cannot be a path");
        else
            context_.findTarget(step, "a structure param", {Kind::Rule, Kind::Expansion, Kind::Component},
                                kDeclareFirst);
        Symbol& scope = !step.target ? limbo(step) : step.statement->target.path ? *step.target : *step.scopes->scope;
        Symbol& symbol = create(step, Kind::Param, name, param.name.span, scope);
        symbol.index = context_.param(name, param.type);
        return symbol;
    }

    void declare(Step& step, const syntax::Expansion&) {
        const Symbol* rule = context_.findTarget(step, "an expansion", {Kind::Rule}, kDeclareFirst);
        openAnonymous(step, Kind::Expansion).index = context_.expansions.size();
        context_.expansions.push_back({{rule ? rule->path() : "", step.statement->span}});
    }

    void declare(Step& step, const syntax::Node& node) {
        const bool isVoxels = std::holds_alternative<syntax::PaletteIndices>(node.where);
        const u32 first = program_.nodes.size();
        const u32 count = isVoxels ? findVoxels(step, std::get<syntax::PaletteIndices>(node.where)) : 1;
        limit(first + count, kMaxNodes, "nodes in the program", step.statement->span);
        program_.nodes.resize(first + count, {.span = step.statement->span, .position = kNoExpr});

        Symbol* named = nullptr;
        const u32 namedCount = node.name ? count : 0;
        for (u32 index = first; index < first + namedCount; ++index) {
            named = &create(step, Kind::Node, freeName(node.name.text, *step.scopes->scope), node.name.span,
                            *step.scopes->scope);
            named->index = index;
            symbols_.define(*named);
            program_.nodes[index].path = named->path();
        }
        if (named && !isVoxels)
            return open(*named);
        Symbol& all = openAnonymous(step, Kind::Node);
        all.index = first;
        all.count = count;
    }

    /// The second `n` in a scope is `n_2`, and so on.
    std::string freeName(std::string_view group, const Symbol& scope) {
        std::string name(group);
        while (scope.members.contains(name))
            name = fmt::format("{}_{}", group, 1 + ++repeats_[{&scope, group}]);
        return name;
    }

    void declare(Step& step, const syntax::Block& block) {
        if (const auto* indices = std::get_if<syntax::PaletteIndices>(&block.where))
            findVoxels(step, *indices);
    }

    void declare(Step& step, const syntax::Include& include) {
        std::vector<const syntax::PaletteIndices*> lines;
        for (const syntax::Statement* line : following_) {
            if (line->depth <= step.statement->depth)
                break;
            const auto* node = std::get_if<syntax::Node>(&line->form);
            const auto* block = std::get_if<syntax::Block>(&line->form);
            if (line->depth == step.statement->depth + 1 && (node || block))
                lines.push_back(&std::get<syntax::PaletteIndices>(node ? node->where : block->where));
        }
        includes_.skip();
        const bool isRead =
            context_.findTarget(step, "an include", {Kind::Component}) && includes_.open(include.file, lines);
        openAnonymous(step, Kind::Braces).isBroken |= !isRead;
    }

    /// Gives a statement of the current include its voxels, and returns their count.
    u32 findVoxels(Step& step, const syntax::PaletteIndices& indices) {
        step.voxels = includes_.voxelsOf(indices);
        return step.voxels ? step.voxels->size() : 0;
    }

    /// Creates a symbol in the scope that the path's prefix names.
    Symbol& create(Step& step, Kind kind, const syntax::Name& path) {
        const auto [prefix, name] = splitPath(path);
        Symbol* scope = prefix ? symbols_.find(prefix, *step.scopes, kDeclareFirst) : step.scopes->scope;
        if (scope && (scope->kind > Kind::Braces || (kind > Kind::Braces && scope->owner->kind == Kind::Node))) {
            context_.diagnostics.error(path.span, "{} cannot hold {}", scope->owner->title(), describe(kind));
            scope = nullptr;
        }
        return create(step, kind, name, path.span, scope ? *scope : limbo(step));
    }

    Symbol& create(Step& step, Kind kind, std::string_view name, Span span, Symbol& scope) {
        step.symbol = &symbols_.create(kind, name, span, scope);
        step.symbol->step = context_.steps.size() - 1;
        if (kind < Kind::Braces && !name.empty())
            limit(step.symbol->path().size(), kMaxScopePath, "characters in the path of a scope", span);
        return *step.symbol;
    }

    /// A scope that nothing can name, for a definition that has nowhere to go. Its statement is still checked.
    Symbol& limbo(const Step& step) {
        Symbol& scope = symbols_.create(Kind::Braces, {}, step.statement->span, *step.scopes->scope);
        scope.isBroken = true;
        return scope;
    }

    void open(Symbol& scope) {
        chains_.push_back(&symbols_.enter(scope, *chains_.back()));
        context_.steps.back().inside = chains_.back();
    }

    Symbol& openAnonymous(Step& step, Kind kind) {
        open(create(step, kind, {}, step.statement->span, *step.scopes->scope));
        return *step.symbol;
    }

    Context& context_;
    Symbols& symbols_;
    ir::Program& program_;
    Includes includes_;
    Statements following_; ///< Those after the current one.
    u32 namespaces_ = 0;
    std::vector<const ScopeChain*> chains_{&symbols_.root()}; ///< By depth.
    std::map<std::pair<const Symbol*, std::string_view>, u32> repeats_;
};

/// Models are read before any pragma takes effect, so this looks ahead. Bare braces are still the root's.
u32 editionOf(Declarer::Statements statements) {
    u32 edition = 1, braces = 0;
    for (const syntax::Statement* statement : statements) {
        braces = std::min(braces, statement->depth);
        if (statement->depth > braces)
            continue;
        braces += std::holds_alternative<syntax::Braces>(statement->form) ? 1 : 0;
        if (const auto* pragma = std::get_if<syntax::Pragma>(&statement->form);
            pragma && pragma->name.text == "edition")
            edition = pragma->value == decltype(pragma->value)(2.0f) ? 2 : 1;
    }
    return edition;
}

} // namespace

bool declare(Context& context, std::span<const syntax::Statement* const> statements) {
    context.program.edition = editionOf(statements);
    context.program.seedStructures = context.program.edition > 1;
    Declarer declarer(context);
    try {
        for (std::size_t i = 0; i < statements.size(); ++i)
            declarer.add(*statements[i], statements.subspan(i + 1));
    } catch (const PastLimit&) {
        return false;
    }
    for (ir::BiomeParam& param : context.program.biomeParams)
        param.values.resize(context.program.biomes.size());
    return true;
}

} // namespace woglac::check
