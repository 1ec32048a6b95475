#include "tests/differential/grammar.h"

#include <fmt/format.h>

#include <cctype>
#include <cmath>
#include <sstream>
#include <stdexcept>

namespace woglac::test {
namespace {

bool isCapital(char c) { return c >= 'A' && c <= 'Z'; }

bool isBranch(const Production& production) {
    const std::string& pattern = production.pattern;
    for (std::size_t i = 0; i + 1 < pattern.size(); ++i)
        if (pattern[i] == '$' && (pattern[i + 1] == '*' || isCapital(pattern[i + 1])))
            return true;
    return false;
}

/// Removes a symbol's name from the front of `text`.
std::string_view takeSymbol(std::string_view& text) {
    std::size_t length = 0;
    while (length < text.size() && std::isalnum(text[length]) != 0)
        ++length;
    const std::string_view symbol = text.substr(0, length);
    text.remove_prefix(length);
    return symbol;
}

/// Removes `a|b|c]` from the front of `text`.
std::vector<std::string_view> takeAlternatives(std::string_view& text) {
    std::vector<std::string_view> alternatives;
    std::size_t start = 0;
    int nesting = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (text.substr(i).starts_with("||")) {
            ++i;
        } else if (nesting == 0 && (text[i] == '|' || text[i] == ']')) {
            alternatives.push_back(text.substr(start, i - start));
            start = i + 1;
            if (text[i] == ']') {
                text.remove_prefix(start);
                return alternatives;
            }
        } else if (text[i] == '[') {
            ++nesting;
        } else if (text[i] == ']') {
            --nesting;
        }
    }
    throw std::logic_error(fmt::format("no ']' in '{}'", text));
}

std::string numberIn(std::string_view range, Dice& dice) {
    const std::size_t dots = range.find("..");
    const std::string low(range.substr(0, dots));
    const std::string high(range.substr(dots + 2));
    if (low.find('.') == std::string::npos)
        return std::to_string(dice.between(std::stoi(low), std::stoi(high)));
    return fmt::format("{:.3f}", std::lerp(std::stod(low), std::stod(high), dice.below(1025) / 1024.0));
}

const Production& pickByWeight(const std::vector<const Production*>& productions, Dice& dice) {
    u32 total = 0;
    for (const Production* production : productions)
        total += production->weight;
    u32 roll = dice.below(total);
    std::size_t index = 0;
    for (; roll >= productions[index]->weight; ++index)
        roll -= productions[index]->weight;
    return *productions[index];
}

} // namespace

void Grammar::add(const Production& production) {
    std::istringstream symbols(production.symbols);
    for (std::string symbol; symbols >> symbol;)
        productions_[symbol].push_back(production);
}

void Grammar::add(std::span<const Production> productions) {
    for (const Production& production : productions)
        add(production);
}

std::string Grammar::expand(std::string_view pattern, Limits limits, Dice& dice) const {
    return fill(pattern, "", limits, dice);
}

std::string Grammar::fill(std::string_view pattern, std::string_view self, Limits limits, Dice& dice) const {
    std::string text;
    while (!pattern.empty()) {
        const char next = pattern.front();
        pattern.remove_prefix(1);
        if (next == '\\') {
            text += pattern.front();
            pattern.remove_prefix(1);
        } else if (next == '[') {
            const std::vector<std::string_view> alternatives = takeAlternatives(pattern);
            const std::string_view chosen = dice.pick(alternatives);
            text += alternatives.size() == 1 ? numberIn(chosen, dice) : fill(chosen, self, limits, dice);
        } else if (next == '$') {
            Limits inner = limits;
            if (pattern.starts_with('*')) {
                pattern.remove_prefix(1);
                inner.dim = Dim::Solid;
            }
            const std::string_view symbol = takeSymbol(pattern);
            text += produce(symbol == "T" ? self : symbol, inner, dice);
        } else {
            text += next;
        }
    }
    return text;
}

std::string Grammar::produce(std::string_view symbol, Limits limits, Dice& dice) const {
    const bool isRecursive = isCapital(symbol.front());
    std::vector<const Production*> leaves, branches;
    for (const Production& production : productions_.at(std::string(symbol)))
        if (production.dim <= limits.dim && production.samples <= limits.samples && production.weight > 0)
            (isRecursive && isBranch(production) ? branches : leaves).push_back(&production);
    if (leaves.empty())
        throw std::logic_error(fmt::format("no leaf for ${}", symbol));

    const bool goesOn = limits.depth > 0 && !branches.empty() && dice.chance(85);
    const Production& chosen = pickByWeight(goesOn ? branches : leaves, dice);
    if (isRecursive)
        --limits.depth;
    limits.samples -= chosen.samples;
    return fill(chosen.pattern, symbol, limits, dice);
}

} // namespace woglac::test
