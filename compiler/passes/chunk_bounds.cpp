#include "compiler/passes/field_graph.h"
#include "compiler/passes/prune.h"
#include "compiler/passes/ranges.h"
#include "compiler/support/stack.h"

namespace woglac::passes {
namespace {

/// A probe runs for every chunk, so one much larger than a terrain's costs more than it can save.
constexpr u32 kMostProbeCost = 12000;

class ChunkBounds {
public:
    explicit ChunkBounds(Draft& draft)
        : draft_(draft), everywhere_(draft),
          inChunk_(everywhere_, [this](Ranges&, Term value) { return given(value); }) {}

    /// The word that `value` is all over the chunk, or `UniformWords::kVaries`.
    I32 onlyValue(Term value) {
        if (value.isUniform())
            return toWord(value);
        if (!onlyValue_.contains(value.id())) {
            const I32 word = withStack([&] { return findOnlyValue(value); });
            onlyValue_[value.id()] = word;
        }
        return onlyValue_[value.id()];
    }

private:
    std::optional<Range> given(Term value) {
        if (value.isUniform())
            return inChunk_.exactly(value, value);
        const std::optional<ChannelRef> read = draft_.readOfOwnCell(value);
        if (!read)
            return std::nullopt;
        Field& field = draft_.plan.fields[read->field];
        // A 3D tile is dear, so bound its definition rather than compute it.
        if (field.as<Computed>() && field.shape == Shape::Solid)
            return inChunk_.of(draft_.valuesOf(read->field)[read->channel]);
        if (!field.as<Computed>() && !field.as<Spawn>())
            return std::nullopt;

        field.channels[read->channel].needsBounds = true;
        const auto bound = [&](std::size_t member) {
            return fromWord(value.kind(), load<I32>(draft_.window(read->field, draft_.own.origin),
                                                    read->channel * sizeof(ChannelBounds) + member));
        };
        const Term lowest = bound(offsetof(ChannelBounds, lowest)), highest = bound(offsetof(ChannelBounds, highest));
        return value.kind() == Kind::F32 ? inChunk_.checked(value, F32(lowest), F32(highest), true)
                                         : Range{lowest, highest};
    }

    I32 findOnlyValue(Term value) {
        if (value.is(Op::Select)) {
            const Range condition = inChunk_.of(value.arg(0));
            return select(condition.must(), onlyValue(value.arg(1)),
                          select(condition.may(), UniformWords::kVaries, onlyValue(value.arg(2))));
        }
        // Bounds cannot tell 0 from -0, so they settle no float.
        if (value.kind() == Kind::F32)
            return UniformWords::kVaries;
        const Range range = inChunk_.of(value);
        if (value.kind() == Kind::Mask)
            return select(range.must(), 1, select(range.may(), I32(UniformWords::kVaries), 0));
        return select(I32(range.lowest) == I32(range.highest), I32(range.lowest), UniformWords::kVaries);
    }

    Draft& draft_;
    Ranges everywhere_, inChunk_;
    std::unordered_map<ValueId, I32> onlyValue_;
};

} // namespace

void boundChunks(Draft& draft) {
    ChunkBounds bounds(draft);
    for (FieldId id : FieldGraph(draft).liveFields()) {
        const Field& field = draft.plan.fields[id];
        if (draft.valuesOf(id).size() != 1 || field.shape != Shape::Solid || field.usesFrame)
            continue;
        const I32 word = bounds.onlyValue(draft.valuesOf(id)[0]);
        const auto isFree = [](ValueId) { return false; };
        if (!word.sameAs(I32(UniformWords::kVaries)) &&
            draft.graph.cost(word.idIn(draft.graph), kMostProbeCost, isFree) < kMostProbeCost)
            std::get<Computed>(draft.plan.fields[id].source).bounds = draft.addPoint("bounds of " + field.name, {word});
    }
}

} // namespace woglac::passes
