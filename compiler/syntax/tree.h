#pragma once

#include "compiler/ir/program.h"
#include "compiler/syntax/token.h"

#include <deque>
#include <memory_resource>
#include <span>
#include <string_view>
#include <unordered_set>
#include <variant>

/// A source file as written, in plain data. Views and pointers lead into the `File` that holds them.
namespace woglac::syntax {

/// An identifier, a path with its dots, or a file name. Its text is empty where an optional one was left out.
struct Name {
    std::string_view text;
    Span span;

    explicit operator bool() const { return !text.empty(); }
};

enum class ExprKind : u8 {
    Number,
    Bool,     ///< `number` is 0 or 1.
    Block,    ///< `text` is the UID.
    FileName, ///< `text` is the name.
    Path,     ///< `text` is the path.
    Call,     ///< `text` is the function's path. The receiver of `::` is the first argument.
    Operator, ///< `text` is the symbol; there are one or two arguments.
    Select,   ///< The condition, the middle unless it was left out, and the alternative.
    Biome,    ///< `text` is the method, and the first argument the param's path. Without a method, it is a biome's.
    Area,
    Error, ///< What a syntax error left of a definition's value.
};

struct Expr;
using Exprs = std::span<const Expr* const>;

struct Expr {
    ExprKind kind;
    float number = 0;
    Span span; ///< Of the literal, the name or the operator.
    std::string_view text;
    Exprs args;
};

struct Number {
    float value = 0;
    Span span;
};

/// `(x, y, z)` or `(v)`, though the parser takes any count.
struct Position {
    Exprs parts;
    Span span;
};

enum class ScopeKind : u8 { Namespace, Biome, Rule, Component };

struct Scope {
    ScopeKind kind;
    Name name;
    bool extends = false;
};

struct Braces {};

struct Variable {
    Type type;
    Name name;
    const Expr* value;
    bool isExport = false;
    bool isInput = false;
};

struct Parameter {
    Type type;
    Name name;
};

struct Function {
    Type result;
    Name name;
    std::vector<Parameter> parameters;
    const Expr* body;

    std::vector<Type> parameterTypes() const;
    /// `Float ridge(Float scale, Float seed)`
    std::string signature() const;
};

struct Import {
    Name file;
};

struct Pragma {
    Name name;
    std::variant<std::monostate, bool, float> value; ///< No pragma takes any other kind of value.
    Span valueSpan;
};

/// Of a biome param if the statement starts with `biome`, else of a structure param.
struct ParamDeclaration {
    Type type;
    Name name;
    const Expr* defaultValue = nullptr;
};

struct ParamSetting {
    Name name;
    const Expr* value;
};

struct Condition {
    const Expr* value;
};

struct BiomeCondition {
    const Expr* variable;
    ir::BiomeFit fit;
};

struct Expansion {
    Name destination; ///< Empty for `void`.
    Name group;
    std::optional<Number> priority;
    std::optional<Number> ratio;
};

/// What a line of an include applies to. Without ranges, it is all that no other line takes.
struct PaletteIndices {
    struct Range {
        Number first;
        std::optional<Number> last;
    };

    std::span<const Range> ranges;
};

using Where = std::variant<Position, PaletteIndices>;

struct Node {
    Where where;
    Name name;
    Name rule;
    std::optional<Orientation> orientation;
    bool adjacent = true;
    bool horizontalEdge = false;
    bool verticalEdge = false;
};

struct Area {
    std::array<Position, 2> corners;
    Name name;
    bool mayOverlap;
    bool mustOverlap;
    bool isVirtual;
};

struct Block {
    Where where;
    std::optional<Position> farCorner;
    const Expr* value;
};

struct Include {
    Name file;
};

/// The `biome`, `rule` or `component` before a statement, and the path after that word.
struct Target {
    std::optional<ScopeKind> kind;
    Name path;
};

using Form = std::variant<Scope, Braces, Variable, Function, Import, Pragma, ParamDeclaration, ParamSetting, Condition,
                          BiomeCondition, Expansion, Node, Area, Block, Include>;

struct Statement {
    Form form;
    Target target;
    Span span;     ///< Of its first word.
    u32 depth = 0; ///< How many bodies enclose it.
    Span headEnd;  ///< Of its `;`, or of the `{` of its body.
    Span end;      ///< Of its `;`, or of the `}` of its body.
};

struct File {
    /// In text order: the statements of a body follow its head, one level deeper.
    std::deque<Statement> statements;
    /// All of them, with the comments, if they were asked for.
    std::vector<Token> tokens;
    /// Where a syntax error has left the statements a guess, so that further messages would only mislead.
    std::vector<Stretch> guesses;
    /// The names in those stretches. That one of them is unknown elsewhere is no second mistake.
    std::unordered_set<std::string_view> lostNames;
    /// False if reading was abandoned, so that anything may be missing.
    bool isWhole = true;

    /// Holds the expressions and their text.
    std::unique_ptr<std::pmr::monotonic_buffer_resource> arena =
        std::make_unique<std::pmr::monotonic_buffer_resource>();

    template <class T>
    std::span<const T> keep(std::span<const T> items) {
        T* copy = std::pmr::polymorphic_allocator<T>(arena.get()).allocate(items.size());
        std::uninitialized_copy(items.begin(), items.end(), copy);
        return {copy, items.size()};
    }
    std::string_view keep(std::string_view text) { return {keep<char>(text).data(), text.size()}; }
};

} // namespace woglac::syntax
