#include "runtime/structures/grove.h"

#include "compiler/support/limits.h"
#include "compiler/support/stack.h"

#include <fmt/format.h>

#include <unordered_map>

namespace woglac::structures {
namespace {

/// Copies frames out of the search's memory, each with the frames that its field-valued params stand in.
class FrameKeeper {
public:
    FrameKeeper(const Catalogue& catalogue, Arena& memory) : catalogue_(catalogue), memory_(memory) {}

    const Frame* keep(const Frame& frame) {
        Frame* copy = memory_.make(frame);
        fill(*copy);
        return copy;
    }

private:
    const Frame* keepOwner(const Frame& frame) {
        const auto [entry, isNew] = owners_.try_emplace(&frame);
        if (!isNew)
            return entry->second;
        Frame* copy = entry->second = memory_.make(frame);
        withStack([&] { fill(*copy); });
        return copy;
    }

    void fill(Frame& copy) {
        copy.outputs = nullptr;
        if (copy.pins != catalogue_.noPins.data())
            copy.pins = memory_.copy(std::span(copy.pins, catalogue_.noPins.size())).data();
        if (copy.inputs == catalogue_.noParams.data())
            return;
        const std::span<ir::ParamSlot> inputs = memory_.copy(std::span(copy.inputs, catalogue_.noParams.size()));
        copy.inputs = inputs.data();
        for (ir::ParamSlot& slot : inputs) {
            const bool isFetched = slot.frame != nullptr && catalogue_.plan.paramSources.contains(slot.source - 1);
            slot.frame = isFetched ? keepOwner(*static_cast<const Frame*>(slot.frame)) : nullptr;
        }
    }

    const Catalogue& catalogue_;
    Arena& memory_;
    std::unordered_map<const Frame*, Frame*> owners_;
};

} // namespace

std::optional<Box> Grove::grow(Search& search, const Spawning& spawning, u32 rule, Int3 origin) {
    if (spawning.radius > kMaxSpawnRadius)
        throw Failure{Failure::Kind::RadiusLimit, spawning.call,
                      fmt::format("maxRadius is {}, above the limit of {}", spawning.radius, kMaxSpawnRadius)};
    const auto placements = search.grow(rule, origin, spawning.seed);
    return placements ? std::optional(add(*placements, search.catalogue(), search.evaluator())) : std::nullopt;
}

Box Grove::add(std::span<const Placement> placements, const Catalogue& catalogue, Evaluator& evaluator) {
    std::size_t most = 0, count = 0;
    for (const Placement& placement : placements)
        most += catalogue.program.components[placement.component].blocks.size();
    if (most == 0)
        return Box::empty();
    if (memory_.bytesInUse() + most * sizeof(Stroke) > kMaxGroveBytes)
        throw Failure{Failure::Kind::MemoryLimit, catalogue.program.components[placements[0].component].body.span,
                      fmt::format("the structures that start in its chunk column exceed the limit of {} MiB",
                                  kMaxGroveBytes >> 20)};
    const std::span<Stroke> strokes = memory_.array<Stroke>(most);
    FrameKeeper keeper(catalogue, memory_);
    Box bounds = Box::empty();

    for (const auto& [id, frame] : placements) {
        const std::vector<ir::BlockStatement>& statements = catalogue.program.components[id].blocks;
        const ir::ComponentCode& code = catalogue.plan.components[id];
        const u32* words = evaluator.evaluate(code.blocks, *frame);
        const Frame* kept = nullptr;
        for (std::size_t i = 0; i < statements.size(); ++i) {
            const auto [corners, block] = ir::wordsAs<ir::BlockWords>(words, i);
            const VoxelModel* model = statements[i].voxels ? &catalogue.models.at(&statements[i]) : nullptr;
            const Box local = model != nullptr ? model->bounds : Box{corners[0], corners[1]};
            const Box box = Box::spanning(frame->toWorld(local.low), frame->toWorld(local.high));
            if (model == nullptr && box.volume() > kMaxBlocksPerStatement)
                throw Failure{Failure::Kind::BlockLimit, statements[i].span,
                              "a block statement covers more than the limit of 2^28 blocks"};

            const std::optional<ir::FieldId> field = code.blockFields[i];
            if ((!field && block == kUndefinedBlock) || (model != nullptr && model->bricks.empty()))
                continue;
            if (kept == nullptr && (model != nullptr || (field && catalogue.plan.fields[*field].usesFrame)))
                kept = keeper.keep(*frame);
            strokes[count++] = {box, field.value_or(Stroke::kOneBlock), block, kept, model};
            bounds = bounds.joined(box);
        }
    }
    if (count > 0)
        structures_.push_back({bounds, strokes.first(count)});
    bounds_ = bounds_.joined(bounds);
    return bounds;
}

} // namespace woglac::structures
