#pragma once

#include "compiler/check/layouts.h"
#include "compiler/support/digraph.h"

namespace woglac::check {

/// What the parts of a program may need in order to be computed.
class DependencyGraph {
public:
    /// Every graph has the edges from an expression to the values that it is computed from.
    enum class Reach : u8 {
        Values,
        /// Also from a spawn to the rules that it may start with, and on to all that their structures may evaluate.
        Structures,
        /// Also from the reading of a node's position to the positions of the nodes that may get there, even as params.
        NodePositions,
    };

    enum class Part : u8 {
        Value,     ///< An expression. The vertex is its ID.
        Referents, ///< The rules or nodes that an expression may stand for.
        Rule,      ///< With its expansions.
        Component,
        Layout,      ///< What an `area()` leads to instead of its spawn. It leads on only with `Reach::Structures`.
        BiomeChoice, ///< Which biome of a set lies where.
    };

    struct Vertex {
        Part part;
        u32 index;
    };

    /// The program may hold `kNoExpr`.
    DependencyGraph(const ir::Program& program, Reach reach);

    const Digraph& graph() const { return graph_; }
    Vertex partOf(u32 vertex) const;

private:
    void link(Part part, u32 index);
    void linkDefinition(const ir::Expr& expr, Part part);
    void linkValue(const ir::Expr& expr);
    void linkReferents(const ir::Expr& expr);
    void linkBody(const ir::FrameBody& body);
    void linkRule(const ir::Rule& rule);
    void linkComponent(const ir::Component& component);
    void linkLayout(const ir::Layout& layout);
    void linkBiomeChoice(const ir::BiomeSet& set);

    const ir::Program& program_;
    Reach reach_;
    ir::ValueSources sources_;
    std::array<u32, 6> firsts_{};
    Digraph graph_;
};

} // namespace woglac::check
