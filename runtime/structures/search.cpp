#include "runtime/structures/search.h"

#include "compiler/support/hash.h"

#include <fmt/format.h>

#include <numeric>

// Every constant that goes into a hash here, and every quirk, is ac-worldgen's: worlds depend on them.
namespace woglac::structures {
namespace {

constexpr u32 kMaxMisses = 1 << 20;

template <class T>
void shuffle(std::span<T> items, u32 seed) {
    const auto count = static_cast<u32>(items.size());
    for (u32 i = 0; i + 1 < count; ++i)
        std::swap(items[i], items[i + hash::step(i, seed) % (count - i)]);
}

} // namespace

std::optional<std::span<const Piece>> Search::grow(u32 entryRule, Int3 origin, u32 seed, u32 layout) {
    checkpoints_.assign(1, Checkpoint{});
    rollBack();
    structureSeed_ = hash::of(seed, origin[0], origin[1], origin[2]);
    if (!open(entryRule, frames_.root(entryRule, origin, structureSeed_, layout), origin, std::nullopt))
        return std::nullopt;
    setCheckpoint();
    startNextTask();
    for (u32 round = 1;; ++round) {
        checkLimits(round, entryRule);
        if (!findOption(stack_.back()))
            rollBack();
        else if (tryOption(stack_.back()) && !startNextTask())
            break;
    }
    if (!meetsMinCounts(entryRule))
        return std::nullopt;
    if (observer_ != nullptr)
        reportPlaced();
    return placed_;
}

void Search::checkLimits(u32 round, u32 entryRule) const {
    if (!stack_.empty() && round < kMaxRounds && stack_.size() <= kMaxStackedTasks &&
        arena_.bytesInUse() <= kMaxSearchBytes) [[likely]]
        return;
    const ir::FrameCode& rule = rules_[stack_.empty() ? entryRule : stack_.back().task->rule].frame;
    const auto fail = [&](Failure::Kind kind, std::string_view why) {
        return Failure{kind, rule.span, fmt::format("the search stopped at rule '{}' {}", rule.path, why)};
    };
    if (stack_.empty())
        throw fail(Failure::Kind::NoSolution, "with no option left");
    if (round == kMaxRounds)
        throw fail(Failure::Kind::RoundLimit, fmt::format("at the limit of {} rounds", kMaxRounds));
    if (stack_.size() > kMaxStackedTasks)
        throw fail(Failure::Kind::StackLimit, fmt::format("at the limit of {} expanded rules", kMaxStackedTasks));
    throw fail(Failure::Kind::MemoryLimit, fmt::format("at the limit of {} MiB of frames", kMaxSearchBytes >> 20));
}

u32 Search::countOf(u32 component) const { return std::ranges::count(placed_, component, &Piece::component); }

bool Search::meetsMinCounts(u32 entryRule) const {
    const std::vector<u32>& demanded = rules_[entryRule].demanded;
    const auto lacking = std::ranges::find_if(demanded, [&](u32 id) { return countOf(id) < components_[id].minCount; });
    if (lacking != demanded.end() && observer_ != nullptr)
        observer_->lacked(components_[*lacking].frame);
    return lacking == demanded.end();
}

void Search::reportPlaced() const {
    for (const Cursor& cursor : stack_) {
        const ir::RuleCode& rule = rules_[cursor.task->rule];
        observer_->placed(rule.frame);
        observer_->placed(rule.expansions[cursor.choice.expansion].frame);
    }
    for (const Piece& piece : placed_)
        observer_->placed(components_[piece.component].frame);
}

void Search::setCheckpoint() {
    checkpoints_.push_back({queue_, placed_.size(), areas_.size(), stack_.size(), arena_.mark()});
}

/// Only tasks above the checkpoint's, which go too, can have allocated anything since it was set.
void Search::rollBack() {
    const Checkpoint& checkpoint = checkpoints_.back();
    queue_ = checkpoint.queue;
    back_.resize(queue_.backEnd);
    placed_.resize(checkpoint.placed);
    placedKeys_.resize(checkpoint.placed);
    areas_.truncate(checkpoint.areas);
    stack_.resize(checkpoint.stack);
    arena_.release(checkpoint.memory);
    checkpoints_.pop_back();
}

bool Search::startNextTask() {
    const Task* task = queue_.front;
    if (task != nullptr)
        queue_.front = task->next;
    else if (queue_.backBegin < queue_.backEnd)
        task = back_[queue_.backBegin++];
    else
        return false;
    const std::span<ir::Choice> room = arena_.array<ir::Choice>(rules_[task->rule].widestTier);
    stack_.push_back({.task = task, .random = hash::step(13713, task->frame->words.seed), .undrawn = room.first(0)});
    return true;
}

bool Search::draw(Cursor& cursor) {
    const std::vector<ir::Tier>& tiers = rules_[cursor.task->rule].tiers;
    if (cursor.undrawn.empty()) {
        if (cursor.nextTier == tiers.size())
            return false;
        const ir::Tier& tier = tiers[cursor.nextTier++];
        cursor.undrawn = {cursor.undrawn.data(), tier.choices.size()};
        std::ranges::copy(tier.choices, cursor.undrawn.begin());
        cursor.total = tier.total;
    }
    const auto end = cursor.undrawn.end();
    // The very last choice needs no draw, since nothing reads the generator after it.
    auto drawn = cursor.undrawn.size() == 1 && cursor.nextTier == tiers.size() ? cursor.undrawn.begin() : end;
    for (u32 misses = 0; drawn == end && misses < kMaxMisses; ++misses) {
        cursor.random = hash::scramble(cursor.random);
        const float wanted = hash::unit(cursor.random) * cursor.total;
        float sum = 0;
        for (drawn = cursor.undrawn.begin(); drawn != end; ++drawn) {
            sum += drawn->ratio;
            if (sum >= wanted)
                break;
        }
    }
    drawn = drawn == end ? cursor.undrawn.begin() : drawn;
    cursor.choice = *drawn;
    cursor.total -= drawn->ratio;
    for (; drawn + 1 != end; ++drawn)
        *drawn = *(drawn + 1);
    cursor.undrawn = cursor.undrawn.first(cursor.undrawn.size() - 1);
    return true;
}

bool Search::findOption(Cursor& cursor) {
    const Task& task = *cursor.task;
    while (cursor.entrances.empty()) {
        if (!draw(cursor))
            return false;
        const ir::ExpansionCode& expansion = rules_[task.rule].expansions[cursor.choice.expansion];
        Frame& frame = frames_.child(*task.frame, task.frame->words.origin, expansion.frame);
        if (observer_ != nullptr)
            observer_->tried(expansion.frame);
        if (!passesConditions(expansion.frame, frame))
            continue;
        frames_.passOn(frame, expansion.frame);
        cursor.frame = &frame;
        if (expansion.kind != ir::ExpansionKind::Component)
            return true;

        cursor.entrances = expansion.entrances;
        if (cursor.entrances.size() > 1) {
            const std::span<ir::Entrance> shuffled = arena_.copy(cursor.entrances);
            shuffle(shuffled, hash::step(16512, frame.words.seed));
            cursor.entrances = shuffled;
        }
    }
    return true;
}

bool Search::tryOption(Cursor& cursor) {
    const ir::ExpansionCode& expansion = rules_[cursor.task->rule].expansions[cursor.choice.expansion];
    // `void` sets no checkpoint, so a later rollback passes over its task's other options.
    if (expansion.kind == ir::ExpansionKind::Void)
        return true;
    if (expansion.kind == ir::ExpansionKind::Component) {
        const ir::Entrance& entrance = cursor.entrances.front();
        cursor.entrances = cursor.entrances.subspan(1);
        return tryComponent(cursor, expansion.target, entrance);
    }
    setCheckpoint();
    if (open(expansion.target, *cursor.frame, cursor.frame->words.origin, cursor.task->joint))
        return true;
    rollBack();
    return false;
}

bool Search::isAlreadyPlaced(u32 component, const Frame& frame, u32 key) const {
    for (auto at = std::ranges::find(placedKeys_, key); at != placedKeys_.end();
         at = std::find(at + 1, placedKeys_.end(), key)) {
        const Piece& other = placed_[at - placedKeys_.begin()];
        if (other.component == component && other.frame->words.origin == frame.words.origin &&
            other.frame->words.rows == frame.words.rows)
            return true;
    }
    return false;
}

bool Search::tryComponent(const Cursor& cursor, u32 component, const ir::Entrance& entrance) {
    const ir::FrameCode& code = components_[component].frame;
    Frame& frame =
        frames_.entered(*cursor.frame, cursor.task->joint, components_[component], entrance, cursor.choice.isMirrored);
    if (observer_ != nullptr)
        observer_->tried(code);

    const auto [x, y, z] = frame.words.origin;
    const u32 key = component + static_cast<u32>(x) * 0x9e3779b1 + static_cast<u32>(y) * 0x85ebca77 +
                    static_cast<u32>(z) * 0xc2b2ae3d;
    if (isAlreadyPlaced(component, frame, key)) {
        if (observer_ != nullptr)
            observer_->merged(code);
        return true;
    }
    if (const std::optional<u32> most = components_[component].maxCount; most && countOf(component) >= *most)
        return reject(code, Observer::Reason::MaxCount, code.span);
    if (!passesConditions(code, frame))
        return false;

    setCheckpoint();
    placed_.push_back({component, &frame});
    placedKeys_.push_back(key);
    if (claimAreas(components_[component], frame) && openNodes(components_[component], frame, entrance.node))
        return true;
    rollBack();
    return false;
}

bool Search::claimAreas(const ir::ComponentCode& component, const Frame& frame) {
    if (!component.areasKernel)
        return true;
    const u32* words = evaluator_.evaluate(*component.areasKernel, frame);
    for (std::size_t i = 0; i < component.areas.size(); ++i) {
        const ir::AreaCode& area = component.areas[i];
        const auto [corners] = ir::wordsAs<ir::AreaWords>(words, i);
        const Box box = Box::spanning(frame.toWorld(corners[0]), frame.toWorld(corners[1]));
        if ((area.mustOverlap || !area.mayOverlap) && areas_.meets(area.name, box) != area.mustOverlap)
            return reject(component.frame, Observer::Reason::Area, area.span);
        if (!area.isVirtual)
            areas_.add(area.name, box);
    }
    return true;
}

bool Search::openNodes(const ir::ComponentCode& component, Frame& frame, u32 entryNode) {
    if (!component.nodesKernel)
        return true;
    frames_.passOn(frame, component.frame);

    const std::span<const u32> words = arena_.copy(std::span(evaluator_.evaluate(*component.nodesKernel, frame),
                                                             kWordsIn<ir::NodeWords> * component.nodes.size()));
    const std::span<u32> order = arena_.array<u32>(component.nodes.size());
    std::iota(order.begin(), order.end(), 0);
    shuffle(order, hash::step(frame.words.seed ^ 1531, structureSeed_));
    for (u32 i : order) {
        const ir::NodeCode& node = component.nodes[i];
        const Int3 position = ir::wordsAs<ir::NodeWords>(words.data(), i).position;
        if (node.rule && i != entryNode && !open(*node.rule, frame, frame.toWorld(position), node.orientation))
            return reject(component.frame, Observer::Reason::Node, node.span);
    }
    return true;
}

bool Search::open(u32 id, const Frame& parent, Int3 origin, std::optional<Orientation> joint) {
    const ir::RuleCode& rule = rules_[id];
    Frame& frame = frames_.child(parent, origin, rule.frame);
    if (observer_ != nullptr)
        observer_->tried(rule.frame);
    if (!passesConditions(rule.frame, frame))
        return false;
    if (rule.expansions.empty())
        return reject(rule.frame, Observer::Reason::NoExpansions, rule.frame.span);
    frames_.passOn(frame, rule.frame);

    const Task* task = arena_.make(Task{id, joint, &frame, queue_.front});
    if (static_cast<float>(hash::step(136841, frame.words.seed) % 1000) < rule.depthFirstProbability * 1000) {
        queue_.front = task;
    } else {
        back_.push_back(task);
        ++queue_.backEnd;
    }
    return true;
}

bool Search::passesConditions(const ir::FrameCode& code, const Frame& frame) {
    if (!code.conditionsKernel)
        return true;
    const u32 firstFalse =
        ir::wordsAs<ir::ConditionWords>(evaluator_.evaluate(*code.conditionsKernel, frame)).firstFalse;
    return firstFalse == code.conditions.size() ||
           reject(code, Observer::Reason::Condition, code.conditions[firstFalse]);
}

bool Search::reject(const ir::FrameCode& code, Observer::Reason reason, Span cause) {
    if (observer_ != nullptr)
        observer_->rejected(code, reason, cause);
    return false;
}

} // namespace woglac::structures
