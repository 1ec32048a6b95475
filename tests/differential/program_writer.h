#pragma once

#include "tests/differential/grammar.h"

#include <fmt/format.h>

namespace woglac::test {

inline constexpr std::array kValueTypes{Type::Float,  Type::Float, Type::Float, Type::Float2,
                                        Type::Float3, Type::Bool,  Type::Block};
inline constexpr std::array kDims{Dim::Constant, Dim::PerChunk, Dim::Flat, Dim::Flat,
                                  Dim::Solid,    Dim::Solid,    Dim::Solid};

struct Variable {
    Type type = Type::Float;
    std::string stem = "v"; ///< A number is added to make its name.
    std::string pattern = anyOf(type);
    Limits limits;
    u32 exportPercent = 0;
    std::string role; ///< A symbol that it stands for besides its type, whatever the limits are there.
};

/// A program as far as it is written.
class ProgramWriter {
public:
    explicit ProgramWriter(u32 seed) : dice(seed) {}

    const std::string& source() const { return source_; }

    std::string freshName(std::string_view stem) { return fmt::format("{}{}", stem, ++names_); }

    /// Adds a line, indented by the bodies that are open.
    void write(const Grammar& scope, std::string_view pattern, Limits limits = {});
    void write(std::string_view pattern, Limits limits = {}) { write(globals, pattern, limits); }

    /// Writes the variable and adds it to the scope. Returns its name.
    std::string define(Grammar& scope, const Variable& variable);
    std::string define(const Variable& variable) { return define(globals, variable); }

    Dice dice;
    Grammar globals;
    bool usesAdditions = false;

private:
    std::string source_;
    int names_ = 0;
    int openBodies_ = 0;
};

} // namespace woglac::test
