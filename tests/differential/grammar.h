#pragma once

#include "compiler/support/types.h"

#include <map>
#include <random>
#include <span>
#include <string>
#include <vector>

namespace woglac::test {

/// Gives the same numbers with every standard library. Roll once in a statement: C++ leaves the order of operands open.
class Dice {
public:
    explicit Dice(u32 seed) : random_(seed) {}

    u32 below(std::size_t count) { return random_() % count; }
    i32 between(i32 low, i32 high) { return low + static_cast<i32>(below(high - low + 1)); }
    bool chance(u32 percent) { return below(100) < percent; }

    template <class Items>
    auto pick(const Items& items) {
        return items[below(items.size())];
    }

private:
    std::mt19937 random_;
};

/// One way to write a symbol. A pattern is WOGLAC text with holes:
///
///     $name      a production of that symbol; `F V W B K R N` are the seven types, in the order of `Type`
///     $T         a production of the symbol that is being written
///     $*F        a production of any dimensionality, for an argument that does not pass its own on
///     [a|b|c]    one of these patterns; `||` is the operator
///     [1..9]     a whole number in that range, or any number if the ends have a decimal point
///     \[a=b]     the brackets themselves
///
/// Symbols with a capital may be recursive, and count towards the depth.
struct Production {
    std::string symbols; ///< Parted by blanks.
    u32 weight;
    std::string pattern;
    Dim dim = Dim::Constant; ///< What it has even if its holes are constant.
    int samples = 0;         ///< How many samples of samples it takes, besides those in its holes.
};

/// What an expression may be. The cost of a chunk grows steeply with `samples`.
struct Limits {
    int depth = 2;
    int samples = 0;
    Dim dim = Dim::Solid;
};

/// The productions that are in scope. Variables, params and functions are productions too, so an inner scope is a copy
/// with more of them.
class Grammar {
public:
    void add(const Production& production);
    void add(std::span<const Production> productions);

    std::string expand(std::string_view pattern, Limits limits, Dice& dice) const;

private:
    std::string fill(std::string_view pattern, std::string_view self, Limits limits, Dice& dice) const;
    std::string produce(std::string_view symbol, Limits limits, Dice& dice) const;

    std::map<std::string, std::vector<Production>> productions_;
};

inline std::string symbolOf(Type type) { return {"FVWBKRN"[static_cast<int>(type)]}; }

/// The pattern for any expression of a type.
inline std::string anyOf(Type type) { return "$" + symbolOf(type); }

} // namespace woglac::test
