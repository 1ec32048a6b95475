#pragma once

#include "compiler/ir/place.h"
#include "compiler/ir/program.h"
#include "compiler/passes/rewriter.h"
#include "compiler/plan/block_coding.h"
#include "compiler/support/switches.h"

#include <unordered_map>

namespace woglac::passes {

using namespace ir;

/// A kernel before it is scheduled.
struct Definition {
    std::string name;
    /// A point kernel's words, one value for each channel of its field, or the parts of `Verdicts`.
    std::vector<Term> values;
    std::optional<FieldId> field;
    Shape shape = Shape::Point;
    std::vector<Array> targets; ///< Where each value goes in the output, once that is laid out. Not for a point kernel.
    std::vector<ExprId> exprs;  ///< What it was lowered from, unless a later pass made it.
};

/// What an open plan leaves to be given later.
struct Known {
    u32 worldSeed;
    BlockCoding blocks;
};

/// A plan whose kernels are still values in one graph. The passes between lowering and scheduling work on this.
struct Draft {
    Draft(const Program& typed, std::optional<Known> constants, const Switches& chosen)
        : program(typed), known(std::move(constants)), switches(chosen) {}

    FieldId addField(Field field);
    /// A field of the definition's values, with the smallest shape from `least` up that holds them.
    FieldId addComputed(Definition definition, Span span, bool holdsBlocks = false, Shape least = Shape::Flat);
    /// Made when it is first needed.
    FieldId fieldOf(const std::shared_ptr<const Raster>& raster, const std::string& name, Span span);
    KernelId addPoint(std::string name, std::vector<Term> words);

    I32 given(const Given& word);
    I32 worldSeed() { return known ? I32(known->worldSeed) : given({Given::kSeed}); }

    /// What a field's kernel computes. Empty if the runtime provides the field.
    std::span<const Term> valuesOf(FieldId field) const;

    /// Points to the field's tile that starts at a position which is the same for a whole chunk.
    Ptr window(FieldId field, const Position& start, Mask isWanted = true, std::array<I32, 2> bricks = {~0u, ~0u});
    /// Where the tile starts that a read at the own cell, or at a fixed distance from it, takes its values from.
    Position windowStartOf(Term sample) const;
    Ptr verdicts() { return Ptr(make(&graph, {Op::Verdicts, Kind::Ptr})); }
    /// A field's value at any place.
    Term read(ChannelRef from, const Place& place);
    /// What `value` reads, if it is just some field's value at the kernel's own cell.
    std::optional<ChannelRef> readOfOwnCell(Term value) const;

    /// Whether it is Perlin noise at `home`, the kernel's own cell or its coarse one. That is cheaper by the tile.
    bool coversTile(Term noise, const Place& home) const;
    I32 step(int axis) { return I32(make(&graph, {Op::Step, Kind::I32, static_cast<Axis>(axis)})); }
    /// The first of the variables that a value is, or is part of. Two variables may lower to one value, so for a field
    /// it must be one that the field's source names.
    std::optional<u32> variableOf(ValueId value, std::optional<FieldId> within = std::nullopt) const;
    /// For a `Rewriter` to pass on, if anything will read them.
    Labels* labelsToKeep() { return explains ? &variables : nullptr; }

    const Program& program;
    std::optional<Known> known; ///< Without it, the plan is open.
    Switches switches;
    Variant variant;
    bool explains = false;

    Graph graph{switches.bands};
    const Place own = Place::own(graph), coarse = Place::coarse(graph);
    Plan plan; ///< Without kernels, until they are scheduled.
    IdVector<KernelId, Definition> definitions;
    std::unordered_map<ValueId, ChannelRef> stored; ///< Values that other kernels may read instead of computing.
    std::map<const Raster*, FieldId> rasters;
    std::map<Given, GivenId> givens;
    Labels variables;
    std::set<std::pair<FieldId, u32>> variablesOfFields; ///< Only if the plan is to be explained.
};

Channel channelFor(Kind kind, bool holdsBlocks);

inline bool samePosition(const Position& a, const Position& b, int axes = 3) {
    return std::equal(a.begin(), a.begin() + axes, b.begin(), [](const Term& x, const Term& y) { return x.sameAs(y); });
}

inline bool isUniform(const Position& position) { return std::ranges::all_of(position, &Term::isUniform); }

/// The words of a `Layout` from `abi.h`, for a point kernel to give. Those that are not set are 0.
template <class Layout>
class Words {
public:
    Words& set(std::size_t offset, std::span<const Term> values) {
        std::ranges::copy(values, words_.begin() + offset / sizeof(u32));
        return *this;
    }
    Words& set(std::size_t offset, Term value) { return set(offset, {&value, 1}); }
    Words& set(std::size_t offset, const Position& at) { return set(offset, std::array<Term, 3>{at[0], at[1], at[2]}); }

    void appendTo(std::vector<Term>& words) const { words.insert(words.end(), words_.begin(), words_.end()); }
    std::vector<Term> alone() const { return {words_.begin(), words_.end()}; }

private:
    std::array<Term, kWordsIn<Layout>> words_;
};

} // namespace woglac::passes
