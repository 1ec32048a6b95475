#pragma once

#include "compiler/ir/place.h"
#include "compiler/ir/plan.h"
#include "compiler/support/switches.h"

#include <unordered_map>

namespace woglac::passes {

using namespace ir;

struct ChannelRef {
    FieldId field;
    u32 channel;
};

/// A plan whose kernels are still values in one graph. The passes between lowering and scheduling work on this.
struct Draft {
    struct Point {
        std::string name;
        std::vector<Term> words;
    };

    explicit Draft(const Switches& chosen) : switches(chosen) {}

    /// Lays out a field's tile. A computed field has one value for each channel.
    FieldId addField(Field field, std::vector<Term> channelValues = {});
    /// A field of these values, with the smallest shape from `least` up that holds them.
    FieldId addComputed(std::string name, std::vector<Term> channelValues, bool holdsBlocks = false,
                        Shape least = Shape::Flat);
    KernelId addPoint(std::string name, std::vector<Term> words);

    /// Points to the field's tile that starts at a position which is the same for a whole chunk.
    Ptr window(FieldId field, const Position& start);
    /// A field's value at any place, by the cheapest operation that the place allows.
    Term read(ChannelRef from, const Place& place);
    /// What `value` reads, if it is just some field's value at the kernel's own cell.
    std::optional<ChannelRef> readOfOwnCell(Term value);

    /// The fields that something may still fetch.
    std::vector<FieldId> liveFields();

    Switches switches;
    Graph graph;
    const Place own = Place::own(graph);
    Plan plan;
    std::vector<std::vector<Term>> values;           ///< For each field.
    std::vector<Point> points;                       ///< They become the first kernels of the plan, in this order.
    std::unordered_map<ValueId, ChannelRef> stored;  ///< Values that other kernels may read instead of computing.
    std::unordered_multimap<ValueId, u32> variables; ///< The variables that a value is, or is part of.
};

inline bool samePosition(const Position& a, const Position& b, int axes = 3) {
    return std::equal(a.begin(), a.begin() + axes, b.begin(), [](const Term& x, const Term& y) { return x.sameAs(y); });
}

inline bool isUniform(const Position& position) { return std::ranges::all_of(position, &Term::isUniform); }

} // namespace woglac::passes
