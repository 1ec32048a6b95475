#include "compiler/assets/vox.h"
#include "compiler/check/passes.h"

#include <cmath>

namespace woglac::check {
namespace {

constexpr std::string_view kDeclareFirst = "what receives a definition, an expansion or an 'extend' must be declared "
                                           "earlier in the text";

// Each of these bounds a product, which a short source could otherwise make as large as it likes.
constexpr std::size_t kMaxScopePath = 4096; // Every member has a copy of it.
constexpr std::size_t kMaxNodes = std::size_t{1} << 20;
constexpr std::size_t kMaxBiomeValues = std::size_t{1} << 24;

/// Has been reported.
struct PastLimit {};

class Declarer {
public:
    Declarer(Context& context, Files& files)
        : context_(context), symbols_(context.symbols), program_(context.program), files_(files) {}

    void add(const syntax::Statement& statement) {
        chains_.resize(statement.depth + 1);
        Step& step = context_.steps.emplace_back(Step{&statement, chains_.back()});
        std::visit([&](const auto& form) { declare(step, form); }, statement.form);
        limit(program_.biomes.size() * program_.biomeParams.size(), kMaxBiomeValues,
              "pairs of a biome and a biome param", statement.span);
    }

private:
    using Model = std::shared_ptr<const vox::Voxels>;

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
        const bool isVoxels = std::holds_alternative<syntax::Number>(node.where);
        const u32 first = program_.nodes.size();
        const u32 count = isVoxels ? findVoxels(step, std::get<syntax::Number>(node.where)) : 1;
        limit(first + count, kMaxNodes, "nodes in the program", step.statement->span);
        program_.nodes.resize(first + count, {.span = step.statement->span, .position = kNoExpr});

        Symbol* named = nullptr;
        for (u32 index = first; node.name && index < first + count; ++index) {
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
        if (const auto* index = std::get_if<syntax::Number>(&block.where))
            findVoxels(step, *index);
    }

    void declare(Step& step, const syntax::Include& include) {
        const bool isInComponent = context_.findTarget(step, "an include", {Kind::Component});
        model_ = isInComponent ? loadModel(include.file) : nullptr;
        modelName_ = include.file.text;
        openAnonymous(step, Kind::Braces).isBroken |= !model_;
    }

    Model loadModel(const syntax::Name& name) {
        const LoadedFile* file = files_.load(name.text, name.span, kMaxVoxMiB);
        if (!file)
            return nullptr;
        const auto [entry, isNew] = models_.try_emplace(file);
        try {
            if (isNew)
                entry->second = std::make_shared<const vox::Voxels>(vox::read(*file->bytes));
        } catch (const vox::FormatError& error) {
            context_.diagnostics.error(name.span, "cannot read '{}': {}", file->path, error.what());
        }
        return entry->second;
    }

    /// Gives a statement of the current include its voxels, and returns their count.
    u32 findVoxels(Step& step, syntax::Number index) {
        if (!model_)
            return 0;
        const bool isIndex = index.value >= 0 && index.value < 256 && index.value == std::floor(index.value);
        if (!isIndex || (*model_)[static_cast<int>(index.value)].empty()) {
            context_.diagnostics.warning(index.span, "'{}' has no voxel of palette index {}", modelName_, index.value);
            return 0;
        }
        step.voxels = {model_, &(*model_)[static_cast<int>(index.value)]};
        return step.voxels->size();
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

    void open(Symbol& scope) { chains_.push_back(&symbols_.enter(scope, *chains_.back())); }

    Symbol& openAnonymous(Step& step, Kind kind) {
        open(create(step, kind, {}, step.statement->span, *step.scopes->scope));
        return *step.symbol;
    }

    Context& context_;
    Symbols& symbols_;
    ir::Program& program_;
    Files& files_;
    std::vector<const ScopeChain*> chains_{&symbols_.root()}; ///< By depth.
    std::map<std::pair<const Symbol*, std::string_view>, u32> repeats_;
    std::map<const LoadedFile*, Model> models_;
    Model model_; ///< Of the latest include.
    std::string_view modelName_;
};

} // namespace

bool declare(Context& context, std::span<const syntax::Statement* const> statements, Files& files) {
    Declarer declarer(context, files);
    try {
        for (const syntax::Statement* statement : statements)
            declarer.add(*statement);
    } catch (const PastLimit&) {
        return false;
    }
    for (ir::BiomeParam& param : context.program.biomeParams)
        param.values.resize(context.program.biomes.size());
    return true;
}

} // namespace woglac::check
