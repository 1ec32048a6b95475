#pragma once

#include "compiler/check/context.h"

namespace woglac::check {

/// How many operations all calls of functions may unfold to. Functions that call the one before twice double at each
/// level, so a few lines could otherwise ask for any amount of memory.
constexpr u32 kMaxInlinedOperations = 1 << 20;

/// Types expressions and builds their IR, with the calls of functions inlined.
class Expressions {
public:
    explicit Expressions(Context& context) : context_(context) {}

    /// Adds what the expression names to the step's needs. Returns `kNoExpr` if it has an error.
    ExprId build(const syntax::Expr& expr, Step& step);
    /// As above, and it must have that type. Else the message says that `what`, at `span`, must.
    ExprId build(const syntax::Expr& expr, Step& step, Type type, std::string_view what, Span span);

    /// Checks a function's body once, whether anything calls it or not.
    void checkFunction(const Symbol& function) { isSound(calleeOf(function), function.span); }

private:
    /// Without a type it stands for an error that has been reported, and fits anywhere. It has no ID while a
    /// function's body is checked without arguments.
    struct Value {
        std::optional<Type> type;
        ExprId id = kNoExpr;
    };

    struct Callee {
        enum class State : u8 { Unchecked, BeingChecked, Sound, Faulty };

        const syntax::Function* syntax;
        Step* step;
        State state = State::Unchecked;
        std::map<std::string_view, std::size_t> parameters;
        std::map<std::vector<ExprId>, ExprId> instances;
    };

    /// Where an expression stands.
    struct Site {
        Step* step;
        const Callee* function = nullptr;
        std::span<const Value> arguments;
        std::optional<Span> inlinedAt; ///< The outermost call, which is where messages about inlined code point.

        bool isDryRun() const { return function && !inlinedAt; }
        Span spanOf(const syntax::Expr& expr) const { return inlinedAt.value_or(expr.span); }
        void need(const Symbol& symbol) const {
            if (!inlinedAt)
                step->need(symbol);
        }
    };

    Value evaluate(const syntax::Expr& expr, const Site& site);
    Value evaluateForm(const syntax::Expr& expr, const Site& site);
    /// Appends the values to `values`. Returns false if any of those is an error.
    bool evaluateAll(syntax::Exprs exprs, const Site& site, std::vector<Value>& values);
    Value path(const syntax::Expr& expr, const Site& site);
    Value operation(const syntax::Expr& expr, const Site& site);
    Value select(const syntax::Expr& expr, const Site& site);
    Value biome(const syntax::Expr& expr, const Site& site);
    Value isBiome(const syntax::Expr& expr, const Site& site);
    Value area(const syntax::Expr& expr, const Site& site);
    Value picture(const syntax::Expr& expr, const Site& site);
    Value call(const syntax::Expr& expr, const Site& site);

    /// Gives an error value, without a message, if no overload fits.
    Value callBuiltin(std::string_view name, std::span<const Value> args, const syntax::Expr& expr, const Site& site);
    Value inlineCall(Callee& callee, std::span<const Value> args, const syntax::Expr& expr, const Site& site);
    void reportFailedCall(const syntax::Expr& expr, const ScopeChain& searched, std::optional<std::vector<Type>> types);
    bool isInReach(const Symbol& symbol, const syntax::Expr& expr, const Site& site);
    bool isSound(Callee& callee, Span use);
    Callee& calleeOf(const Symbol& function);
    Callee& calleeOf(const syntax::Function& function, Step& step);
    /// Notes it once, where it is written, and not in the prelude.
    void mention(const syntax::Name& path, const Mention& mention, const Site& site);
    /// Notes a call of the referent, and gives its result.
    Value mentionCall(const Referent& referent, Value result, const syntax::Expr& expr, const Site& site);
    Value leaf(ir::ExprKind kind, Type type, u32 index, const syntax::Expr& expr, const Site& site);
    /// Stands for an entry of one of the program's tables.
    Value index(u32 number, const syntax::Expr& expr, const Site& site);

    static std::vector<Type> typesOf(std::span<const Value> values);
    static std::vector<ExprId> idsOf(std::span<const Value> values);

    Context& context_;
    /// The prelude stands apart, where no name of the program can reach into it.
    Symbol preludeScope_{Kind::Root};
    ScopeChain preludeChain_{&preludeScope_};
    Step preludeStep_{nullptr, &preludeChain_};
    std::map<const syntax::Function*, Callee> callees_;
    std::vector<const Callee*> beingChecked_;
    u32 inlinedOperations_ = 0;
    std::map<const Symbol*, u32> biomeTests_;
    /// Nothing stands for a file that cannot be read.
    std::map<std::pair<const LoadedFile*, std::string_view>, std::optional<u32>> pictures_;
    std::map<const syntax::Expr*, std::optional<u32>> picturesByCall_;
};

} // namespace woglac::check
