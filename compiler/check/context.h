#pragma once

#include "compiler/assets/files.h"
#include "compiler/check/model.h"
#include "compiler/ir/program.h"
#include "stdlib/library.h"

#include <functional>
#include <unordered_set>

namespace woglac::check {

using ir::ExprId;

/// Stands where an error left no expression.
constexpr ExprId kNoExpr = ~ExprId{0};

constexpr std::size_t kMaxBiomeValues = std::size_t{1} << 24;
constexpr std::string_view kEditionHint = "'pragma edition = 2;' corrects this, and changes the world";

/// A statement, with what the passes have learnt of it.
struct Step {
    const syntax::Statement* statement;
    const ScopeChain* scopes;
    Symbol* symbol = nullptr;                        ///< What it defines.
    Symbol* target = nullptr;                        ///< What it applies to. Null if that is in error.
    const ScopeChain* inside = nullptr;              ///< The scopes of its body.
    std::shared_ptr<const std::vector<Int3>> voxels; ///< For a statement of an include.

    std::vector<u32> needs;       ///< The steps that define what it names.
    std::function<void()> effect; ///< Enters it into the program.
    u32 rank = 0;                 ///< Its place in the order of effect.

    void need(const Symbol& needed) {
        if (needed.step)
            needs.push_back(*needed.step);
    }
};

/// Where a built-in is called that is not pointwise, or that demands something of its arguments. One expression may
/// stand in many places, each due its message.
struct CallSite {
    ExprId call;
    Span span;
};

/// A value that is read outside any structure, and so must not depend on a frame.
struct FramelessUse {
    ExprId value;
    Span span;
    std::string what;
    u32 biome = 0; ///< If it is a condition.
};

/// The state that the checker's passes share.
class Context {
public:
    Context(Diagnostics& messages, Files& assets, std::unordered_set<std::string_view> lostNames);
    Context(const Context&) = delete;

    /// Returns the one ID of that expression.
    ExprId intern(ir::ExprKind kind, Type type, u32 index, Span span, std::vector<ExprId> args = {});
    ExprId number(float value, Span span);
    ExprId block(std::string_view uid, Span span);
    /// Calls the built-in that fits the arguments, which must exist.
    ExprId call(std::string_view name, std::vector<ExprId> args, Span span);
    u32 param(std::string_view name, Type type);
    u32 uidIndex(std::string_view uid, Span firstUse);
    u32 areaNamed(std::string_view name);
    /// The overload of a built-in that takes exactly these types, in the program's edition.
    std::optional<ir::BuiltinId> findBuiltin(std::string_view name, std::span<const Type> types) const;

    /// Resolves what a statement applies to, which must be of one of the `allowed` kinds, into `step.target`.
    /// `what` names the statement in a message.
    Symbol* findTarget(Step& step, std::string_view what, std::initializer_list<Kind> allowed,
                       std::string_view hint = {});
    ir::FrameBody& bodyOf(const Symbol& frame);

    Diagnostics& diagnostics;
    Files& files;
    bool lints = false;
    Mentions mentions;
    Symbols symbols;
    ir::Program program;
    std::deque<Step> steps; ///< In text order.

    /// By `Symbol::index`. They move into their rules once the order is known.
    std::vector<ir::Expansion> expansions;
    std::map<u32, ExprId> inputValues; ///< What the host set, by variable.
    /// The nodes of each group, by component and name, in their order of effect.
    std::map<std::pair<u32, std::string_view>, std::vector<u32>> groups;

    /// By `Symbol::index`. The param behind `biome(name)` has that biome's symbol.
    std::vector<const Symbol*> biomeSymbols, biomeParamSymbols;
    std::set<u32> biomeSetNamespaces;
    bool saysSeedStructures = false;

    std::vector<CallSite> callSites;
    std::vector<FramelessUse> framelessUses;
    /// Where a biome param gets a value, be it the default or a biome's.
    std::map<std::pair<u32, ExprId>, Span> biomeValueSpans;
    /// For each expression, whether it is made of literals, variables and pointwise functions alone.
    std::vector<bool> isKnown;

private:
    /// Hashes and compares IDs by the expressions that they stand for.
    struct ByContent {
        const std::vector<ir::Expr>* exprs;
        std::size_t operator()(ExprId id) const;
        bool operator()(ExprId a, ExprId b) const;
    };

    std::unordered_set<ExprId, ByContent, ByContent> interned_;
    std::map<std::string, u32, std::less<>> blocks_;
    std::map<std::pair<std::string_view, Type>, u32> params_;
    std::map<std::string_view, u32> areas_{{"", 0}};
};

using stdlib::signatureOf;

} // namespace woglac::check
