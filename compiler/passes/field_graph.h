#pragma once

#include "compiler/passes/draft.h"
#include "compiler/support/digraph.h"

namespace woglac::passes {

/// Who needs whom in a draft. A field needs its kernels and the fields that it is made from; a kernel needs the fields
/// that it reads; a spawn needs its entry rules; and rules and components need each other, and their kernels.
/// What is live, what is cached, what one chunk may take and whether a tile can wait for itself all follow from this.
class FieldGraph {
public:
    /// A rule or a component has two vertices: one for its layout alone, and one for when it is painted too.
    enum class RuleId : u32 {};
    enum class ComponentId : u32 {};
    template <class Id>
    static Id vertexOf(u32 index, bool paints) {
        return Id{2 * index + (paints ? 1 : 0)};
    }
    using Vertex = std::variant<FieldId, KernelId, RuleId, ComponentId>;

    struct Edge {
        Vertex to;
        Access access = Access::OwnCell;
        /// The tiles that a read may touch, counted from the reader's own. An offset that is not constant counts as
        /// one block.
        Box tiles{};
        /// It is followed only in structures that the checker has found not to depend on themselves through it: a
        /// param's way to one of its sources, or a read for a param's value or for the node that one names.
        bool isConditional = false;
    };

    explicit FieldGraph(Draft& draft);

    std::span<const Edge> edgesOf(Vertex from) const { return edges_[numberOf(from)]; }

    /// Whether some output needs it.
    bool isLive(Vertex vertex) const { return isLive_[numberOf(vertex)]; }
    /// Both in ascending order.
    std::vector<FieldId> liveFields() const;
    std::vector<KernelId> liveKernels() const;

    /// In the order of the source, and without those that only other spawns read.
    std::vector<FieldId> spawnsReadBy(FieldId reader, const Plan& plan) const;

    /// The fields on some cycle of edges that are not conditional. Empty in a sound draft.
    std::vector<FieldId> findCycle() const;

private:
    u32 numberOf(Vertex vertex) const;
    template <class Part>
    void addReferences(Vertex from, const Part& part);
    void addField(FieldId id, const Plan& plan);
    void addReads(KernelId id, Draft& draft);
    void addStructures(const Structures& structures, bool paints);
    void markLive(const Plan& plan);

    std::array<u32, 5> firsts_{}; ///< The number of each kind's first vertex, and then their count.
    std::vector<std::vector<Edge>> edges_;
    std::vector<bool> isLive_;
};

/// Drops from a scheduled plan what no output needs, and numbers the rest afresh. `graph` is from before scheduling.
void removeDeadCode(Plan& plan, const FieldGraph& graph);

} // namespace woglac::passes
