#pragma once

#include "compiler/passes/block_codes.h"
#include "compiler/passes/frame_flow.h"
#include "stdlib/call.h"

#include <deque>

namespace woglac::passes {

using stdlib::signatureOf;
using stdlib::Value;

/// Where a member of a param's slot lies in its bank.
constexpr std::size_t paramWord(u32 param, std::size_t member) {
    return param * kWordsIn<ParamSlot> + member / sizeof(u32);
}

/// Whether a value is computed from some node that passes the test.
template <class Test>
bool contains(Graph& graph, const Value& value, Test test) {
    bool found = false;
    graph.walk(idsIn(graph, value.terms()), [&](ValueId id) {
        found = found || test(graph[id]);
        return !found;
    });
    return found;
}

/// The same value wherever the uniform `condition` holds. Elsewhere it fetches no tile, and is anything. A choice would
/// not do for that, since a kernel may compute both its sides.
Term fetchedOnlyIf(Mask condition, Term value);

/// Turns expressions into kernel IR. An expression is lowered once for each place at which it is evaluated; those
/// that are costly and wanted at other places than the kernel's own cell become fields instead.
class Lowering {
public:
    explicit Lowering(Draft& draft);

    Value lower(ExprId expr, const Place& place) { return instances_[instanceOf(expr, intern(place))].value; }
    /// Known only at run time if the expression reads a param that may be a field.
    I32 dimOf(ExprId id);
    /// Where a structure's conditions and positions are read.
    const Place& frameOrigin() const { return places_[frameOrigin_].place; }
    /// The index of the biome that a place lies in, among those of one set.
    I32 biomeAt(u32 set, const Place& place);

    /// For each pin that evaluating `position` may reach in a frame of `component`: whether it does, and the value.
    std::map<u32, std::pair<Mask, Value>> pinnedBy(ExprId position, const Component& component);

    bool hasSpawns() const { return hasSpawns_; }
    BlockCodes& blocks() { return blocks_; }
    FrameFlow& flow() { return flow_; }
    /// The sources of a param that kernels fetch as fields. They compute the few that need no frame themselves.
    std::vector<ExprId> fetchedSources(u32 param);
    /// The variable that an expression is, or else where it stands.
    std::string describe(ExprId expr) const;
    Span spanOf(ExprId expr) const;

private:
    class CallEnvironment;
    using PlaceId = u32;
    using InstanceId = u32;

    struct KnownPlace {
        Place place;
        std::array<std::optional<PlaceId>, 4> projections;
    };

    /// An expression at a place. What its evaluation goes on to, and when, is kept if it depends on the frame.
    struct Instance {
        ExprId expr;
        PlaceId place;
        Value value;
        std::vector<std::pair<InstanceId, Mask>> reaches;
    };

    PlaceId intern(const Place& place);
    PlaceId project(PlaceId place, ExprId expr);
    InstanceId instanceOf(ExprId expr, PlaceId unprojected);
    /// Lowers an expression that `user` needs wherever `guard` holds.
    Value reach(Instance& user, ExprId expr, PlaceId place, Mask guard = true);

    Value compute(Instance& instance);
    Value computeCall(Instance& instance);
    Value applyMeaning(Instance& instance, std::vector<Value> args);
    Value computeParam(Instance& instance);
    Value sample(Instance& user, ExprId expr, const Position& position);
    Value sampleCoarsely(ExprId expr, const Position& position);
    u32 coarseTilesFor(const Value& value);
    stdlib::BiomeMapView biomeMap(const Place& place);
    FieldId addBiomeMap(bool isScattered);
    std::vector<F32> biomeScores(u32 set, const Place& place);
    MaskTest testOf(ExprId condition, const Place& home);
    F32 findZ(ExprId call, const std::array<ExprId, 3>& args, const Place& place);
    I32 scan(ExprId call, ExprId condition, i32 reach, const Place& place);
    Position nodePosition(Instance& user, ExprId node);
    FieldId paramField(u32 param, const std::vector<ExprId>& sources);

    bool isCheap(const Value& value);
    bool isWorthStoring(ExprId expr, PlaceId place);
    /// Keeps an expression's values at `home`, which is the own cell or the coarse one, and reads them elsewhere.
    Value readStored(ExprId expr, const Place& home, const Place& place);
    /// The field that keeps one part of an expression's value.
    ChannelRef store(ExprId expr, Term value);
    /// As in "findZ at FILE:LINE".
    std::string describeCall(ExprId call) const;

    Draft& draft_;
    const Program& program_;
    BlockCodes blocks_;
    FrameFlow flow_;

    std::deque<KnownPlace> places_;
    std::map<std::array<ValueId, 9>, PlaceId> placeIds_;
    PlaceId own_, frameOrigin_;
    std::deque<Instance> instances_;
    std::unordered_map<u64, InstanceId> instanceIds_;
    std::unordered_map<ExprId, I32> dims_;

    std::map<std::pair<BuiltinId, std::vector<ValueId>>, FieldId> provided_; ///< By built-in and arguments.
    std::map<ExprId, FieldId> layouts_;                                      ///< By spawn.
    std::optional<FieldId> biomes_, scatteredBiomes_;
    std::map<FieldId, u32> coarseTiles_;
    std::size_t coarseInstances_ = 0;
    std::map<u32, FieldId> paramFields_;
    bool hasSpawns_ = false;
};

} // namespace woglac::passes
