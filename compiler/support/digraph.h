#pragma once

#include "compiler/support/types.h"

#include <span>
#include <string>
#include <vector>

namespace woglac {

/// A directed graph, built one vertex at a time. Nothing here recurses.
class Digraph {
public:
    /// Starts the next vertex. The edges added until the one after are its own, and may lead to vertices yet to come.
    void addVertex() { starts_.push_back(edges_.size()); }
    void addEdge(u32 to) { edges_.push_back(to); }

    u32 size() const { return starts_.size(); }
    std::span<const u32> successors(u32 vertex) const;

    struct Components {
        std::vector<u32> order;              ///< Each vertex stands after all that it reaches, except around a cycle.
        std::vector<std::vector<u32>> knots; ///< The strongly connected components that hold a cycle, each sorted.
    };
    Components components() const;

    /// A shortest cycle through `start`, a member of `knot`. It begins with `start`, which is not repeated.
    std::vector<u32> cycleThrough(u32 start, std::span<const u32> knot) const;

private:
    std::vector<u32> starts_;
    std::vector<u32> edges_;
};

/// `a -> b -> c`, with the middle of a long way left out.
std::string describeWay(std::vector<std::string> names);
/// The same, back to the first name.
std::string describeCycle(std::vector<std::string> names);

} // namespace woglac
