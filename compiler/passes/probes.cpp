#include "compiler/passes/prune.h"
#include "compiler/passes/ranges.h"
#include "compiler/passes/rewriter.h"

namespace woglac::passes {
namespace {

/// A probe runs for every chunk, so one much larger than a terrain's costs more than it can save.
constexpr u32 kMostProbeCost = 12000;

class Prober {
public:
    explicit Prober(Draft& draft)
        : draft_(draft), everywhere_(draft),
          inChunk_(everywhere_, [this](Ranges&, Term value) { return given(value); }),
          onlyValue_([this](Rewriter&, Term value) { return findOnlyValue(value); }) {}

    /// The word that `value` is all over the chunk, or `kNotUniform`.
    I32 onlyValue(Term value) { return value.isUniform() ? toWord(value) : I32(onlyValue_(value)); }

private:
    std::optional<Range> given(Term value) {
        if (value.isUniform())
            return inChunk_.exactly(value, value);
        const std::optional<ChannelRef> read = draft_.readOfOwnCell(value);
        if (!read)
            return std::nullopt;
        Field& field = draft_.plan.fields[read->field];
        // A 3D tile is dear, so bound its definition rather than compute it.
        if (field.kind == FieldKind::Computed && field.shape == Shape::Solid)
            return inChunk_.of(draft_.values[read->field][read->channel]);
        if (field.kind != FieldKind::Computed && field.kind != FieldKind::Spawn)
            return std::nullopt;

        field.channels[read->channel].needsBounds = true;
        const auto bound = [&](std::size_t member) {
            return fromWord(value.kind(), load<I32>(Ptr(value.arg(0)), read->channel * sizeof(ChannelBounds) + member));
        };
        const Term lowest = bound(offsetof(ChannelBounds, lowest)), highest = bound(offsetof(ChannelBounds, highest));
        return value.kind() == Kind::F32 ? inChunk_.checked(value, F32(lowest), F32(highest), true)
                                         : Range{lowest, highest};
    }

    I32 findOnlyValue(Term value) {
        if (value.is(Op::Select)) {
            const Range condition = inChunk_.of(value.arg(0));
            return select(condition.must(), onlyValue(value.arg(1)),
                          select(condition.may(), kNotUniform, onlyValue(value.arg(2))));
        }
        // Bounds cannot tell 0 from -0, so they settle no float.
        if (value.kind() == Kind::F32)
            return kNotUniform;
        const Range range = inChunk_.of(value);
        if (value.kind() == Kind::Mask)
            return select(range.must(), 1, select(range.may(), I32(kNotUniform), 0));
        return select(I32(range.lowest) == I32(range.highest), I32(range.lowest), kNotUniform);
    }

    Draft& draft_;
    Ranges everywhere_, inChunk_;
    Rewriter onlyValue_;
};

} // namespace

void addProbes(Draft& draft) {
    Prober prober(draft);
    for (FieldId id : draft.liveFields()) {
        const Field& field = draft.plan.fields[id];
        if (draft.values[id].size() != 1 || field.shape != Shape::Solid || field.usesFrame || field.isPainted)
            continue;
        const I32 word = prober.onlyValue(draft.values[id][0]);
        const auto isFree = [](ValueId) { return false; };
        if (!word.sameAs(I32(kNotUniform)) &&
            draft.graph.cost(word.idIn(draft.graph), kMostProbeCost, isFree) < kMostProbeCost)
            draft.plan.fields[id].probe = draft.addPoint("probe of " + field.name, {word});
    }
}

} // namespace woglac::passes
