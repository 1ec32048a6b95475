#include "compiler/passes/brick_bounds.h"

namespace woglac::passes {
namespace {

constexpr Array verdictArray(std::size_t index) {
    return {Storage::Bit, static_cast<u32>(offsetof(Verdicts, toRefine) + (index + 1) * sizeof(Bricks))};
}

} // namespace

BrickBounds::BrickBounds(Draft& draft, Ranges& everywhere)
    : draft_(draft), ranges_(everywhere, [this](Ranges&, Term value) { return given(value); }) {}

u32 BrickBounds::verdictBytes() const { return verdictArray(verdicts_.size()).offset; }

Array BrickBounds::addVerdict(Mask bricks) {
    const auto [entry, isNew] = verdictOf_.try_emplace(bricks.idIn(draft_.graph), verdicts_.size());
    if (isNew)
        verdicts_.push_back(bricks);
    return verdictArray(entry->second);
}

BrickBounds::Refinement BrickBounds::refinementOf(Term value) {
    if (!draft_.switches.refine)
        return {false, 0, 0};
    const u32 offset = verdictArray(verdicts_.size()).offset;
    refined_.emplace_back(value, verdicts_.size());
    verdicts_.emplace_back(false);
    const Ptr last = draft_.verdicts();
    return {load<Mask>(last, offset, draft_.own.cell(Shape::Solid), Storage::Bit), load<I32>(last, offset),
            load<I32>(last, offset + sizeof(u32))};
}

std::optional<Bounds> BrickBounds::given(Term value) {
    if ((value.variance() & (varies::kCell | varies::kCarried)) == 0)
        return ranges_.exactly(value, value);
    if (value.is(Op::Local))
        return Bounds{I32(value) << 2, (I32(value) << 2) + 3};
    for (int axis = 0; axis < 3; ++axis)
        if (value.sameAs(draft_.coarse.position[axis]))
            return ofCoarsePosition(axis);
    if (value.is(Op::AssumeSummary))
        return fromSummary(value, Ptr(value.arg(1)), Shape::Flat);
    if (value.is(Op::Sample))
        return ofSample(value);
    return value.is(Op::Lanewise) && draft_.switches.refine ? ofNoise(value) : std::nullopt;
}

Bounds BrickBounds::ofCoarsePosition(int axis) const {
    const I32 step = draft_.step(axis);
    const I32 first = draft_.own.origin[axis] + (draft_.own.local[axis] << 2) * step, last = first + step * 3;
    const Mask wraps = last < first;
    return {select(wraps, I32(INT32_MIN), first), select(wraps, I32(INT32_MAX), last)};
}

Bounds BrickBounds::fromSummary(Term value, Ptr summary, Shape shape) {
    const auto bound = [&](std::size_t offset) {
        const I32 part = draft_.own.cell(shape);
        return value.kind() == Kind::F32 ? load<F32>(summary, offset, part)
                                         : fromWord(value.kind(), load<I32>(summary, offset, part));
    };
    const std::size_t highest =
        shape == Shape::Flat ? offsetof(PatchSummary, highest) : offsetof(BrickSummary, highest);
    return ranges_.summarised(value, bound(0), bound(highest));
}

Bounds BrickBounds::ofSample(Term sample) {
    const auto from = sample.node().as<ChannelRef>();
    Field& field = draft_.plan.fields[from.field];
    if (field.shape == Shape::Point || !sample.arg(3).isConstant())
        return ranges_.derive(sample);
    field.channels[from.channel].hasSummary = true;

    const Access access = draft_.graph.accessOf(sample.node());
    const bool isWindow = access == Access::Shifted && draft_.switches.windows;
    if (access == Access::OwnCell || isWindow) {
        const auto [x, y, z] = draft_.windowStartOf(sample);
        Mask refines = false;
        if (field.isPartial()) {
            const Refinement refinement = refinementOf(sample);
            refines = (refinement.low | refinement.high) != 0;
        }
        return fromSummary(sample, Ptr(make(&draft_.graph, {Op::Summary, Kind::Ptr, from}, {x, y, z, refines})),
                           field.shape);
    }

    const Range x = of(sample.arg(0)), y = of(sample.arg(1)), z = of(sample.arg(2));
    const Term lowest =
        make(&draft_.graph, {Op::Survey, sample.kind(), from},
             {x.lowest, y.lowest, z.lowest, x.highest, y.highest, z.highest, refinementOf(sample).here});
    return ranges_.summarised(sample, lowest, secondOf(lowest));
}

Definition BrickBounds::finish(std::string name, std::optional<Term> value, const std::function<Mask(Term)>& isNeeded) {
    Definition kernel{.name = std::move(name), .shape = Shape::Solid};
    const auto give = [&](Array target, Term word) {
        kernel.targets.push_back(target);
        kernel.values.push_back(word);
    };
    if (value) {
        const Range range = of(*value);
        const bool isFloat = value->kind() == Kind::F32;
        give({Storage::Word, offsetof(BrickSummary, lowest)},
             isFloat ? selectTerm(range.mayBeNan, F32(NAN), range.lowest) : toWord(range.lowest));
        give({Storage::Word, offsetof(BrickSummary, highest)}, isFloat ? range.highest : toWord(range.highest));
    }
    Mask toRefine = false;
    for (const auto& [refined, verdict] : refined_) {
        verdicts_[verdict] = isNeeded(refined);
        toRefine = toRefine || verdicts_[verdict];
    }
    give({Storage::Bit, offsetof(Verdicts, toRefine)}, toRefine);
    for (std::size_t i = 0; i < verdicts_.size(); ++i)
        give(verdictArray(i), verdicts_[i]);
    return kernel;
}

} // namespace woglac::passes
