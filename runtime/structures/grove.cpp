#include "runtime/structures/grove.h"

#include "compiler/support/limits.h"

#include <fmt/format.h>

#include <unordered_map>

namespace woglac::structures {
namespace {

/// Copies frames out of the search's memory, each with the frames that its field-valued params stand in.
class FrameKeeper {
public:
    FrameKeeper(const ir::Structures& structures, const void* zeros, Arena& memory)
        : structures_(structures), zeros_(zeros), memory_(memory) {}

    const Frame* keep(const Frame& frame) {
        Frame* copy = memory_.make(frame);
        unfilled_.push_back(copy);
        while (!unfilled_.empty()) {
            Frame& next = *unfilled_.back();
            unfilled_.pop_back();
            fill(next);
        }
        return copy;
    }

private:
    const Frame* keepOwner(const Frame& frame) {
        Frame*& copy = owners_[&frame];
        if (copy == nullptr) {
            copy = memory_.make(frame);
            unfilled_.push_back(copy);
        }
        return copy;
    }

    void fill(Frame& copy) {
        copy.passed = nullptr;
        if (copy.pins != zeros_)
            copy.pins = memory_.copy(std::span(copy.pins, structures_.pinCount)).data();
        if (copy.params == zeros_)
            return;
        const std::span<ir::ParamSlot> params = memory_.copy(std::span(copy.params, structures_.params.size()));
        copy.params = params.data();
        for (ir::ParamSlot& slot : params) {
            const bool isFetched = slot.frame != nullptr && structures_.sources[slot.source];
            slot.frame = isFetched ? keepOwner(*static_cast<const Frame*>(slot.frame)) : nullptr;
        }
    }

    const ir::Structures& structures_;
    const void* zeros_;
    Arena& memory_;
    std::unordered_map<const Frame*, Frame*> owners_;
    std::vector<Frame*> unfilled_;
};

} // namespace

std::optional<Box> Grove::grow(Search& search, const Spawning& spawning, u32 rule, Int3 origin) {
    if (spawning.settings.radius > kMaxSpawnRadius)
        throw Failure{Failure::Kind::RadiusLimit, spawning.call,
                      fmt::format("maxRadius is {}, above the limit of {}", spawning.settings.radius, kMaxSpawnRadius)};
    const auto pieces = search.grow(rule, origin, spawning.settings.seed, spawning.layout);
    if (!pieces)
        return std::nullopt;
    return spawning.layout != 0 ? addAreas(search.areas(), spawning.call)
                                : add(*pieces, search.plan(), search.evaluator());
}

void Grove::requireRoom(std::size_t bytes, Span place) const {
    if (memory_.bytesInUse() + bytes > kMaxGroveBytes)
        throw Failure{Failure::Kind::MemoryLimit, place,
                      fmt::format("the structures that start in its chunk column exceed the limit of {} MiB",
                                  kMaxGroveBytes >> 20)};
}

Box Grove::addAreas(std::span<const PlacedArea> areas, Span call) {
    requireRoom(areas.size_bytes(), call);
    Box bounds = Box::empty();
    for (const PlacedArea& area : areas)
        bounds = bounds.joined(area.box);
    if (!areas.empty())
        structures_.push_back({bounds, {}, memory_.copy(areas)});
    return bounds;
}

Box Grove::add(std::span<const Piece> pieces, const ir::Plan& plan, Evaluator& evaluator) {
    std::size_t most = 0, count = 0;
    for (const Piece& piece : pieces)
        most += plan.structures.components[piece.component].blocks.size();
    if (most == 0)
        return Box::empty();
    requireRoom(most * sizeof(Stroke), plan.structures.components[pieces[0].component].frame.span);
    const std::span<Stroke> strokes = memory_.array<Stroke>(most);
    FrameKeeper keeper(plan.structures, evaluator.zeros(), memory_);
    Box bounds = Box::empty();

    for (const auto& [id, frame] : pieces) {
        const std::vector<ir::BlockStatementCode>& statements = plan.structures.components[id].blocks;
        if (statements.empty())
            continue;
        const u32* words = evaluator.evaluate(*plan.structures.components[id].blocksKernel, *frame);
        const Frame* kept = nullptr;
        for (std::size_t i = 0; i < statements.size(); ++i) {
            const auto given = ir::wordsAs<ir::BlockWords>(words, i);
            const ir::VoxelModel* model = statements[i].model ? &*statements[i].model : nullptr;
            const Box box = boxOf(statements[i], given, *frame);
            if (model == nullptr && box.volume() > kMaxBlocksPerStatement)
                throw Failure{Failure::Kind::BlockLimit, statements[i].span,
                              "a block statement covers more than the limit of 2^28 blocks"};

            const std::optional<ir::FieldId> field = statements[i].field;
            const bool turns = statements[i].hasStatesToTurn && frame->words.rows != kIdentity;
            const u32 block =
                turns ? plan.structures.turns.turned(given.block, numberOf(frame->words.rows)) : given.block;
            if ((!field && block == kUndefinedBlock) || (model != nullptr && model->cubes.empty()))
                continue;
            if (kept == nullptr && (model != nullptr || (field && (turns || plan.fields[*field].usesFrame))))
                kept = keeper.keep(*frame);
            strokes[count++] = {box, field, block, kept, model, field && turns};
            bounds = bounds.joined(box);
        }
    }
    if (count > 0)
        structures_.push_back({bounds, strokes.first(count)});
    bounds_ = bounds_.joined(bounds);
    return bounds;
}

} // namespace woglac::structures
