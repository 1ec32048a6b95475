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

std::optional<std::span<const Placement>> Search::grow(u32 entryRule, Int3 origin, u32 seed) {
    checkpoints_.assign(1, Checkpoint{});
    rollBack();
    structureSeed_ = hash::of(seed, origin[0], origin[1], origin[2]);
    if (!open(entryRule, frames_.root(origin, structureSeed_), origin, std::nullopt))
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
    if (observer_ != nullptr)
        reportPlaced();
    return placed_;
}

void Search::checkLimits(u32 round, u32 entryRule) const {
    if (!stack_.empty() && round < kMaxRounds && stack_.size() <= kMaxStackedTasks &&
        arena_.bytesInUse() <= kMaxSearchBytes) [[likely]]
        return;
    const ir::FrameBody& rule = program_.rules[stack_.empty() ? entryRule : stack_.back().task->rule].body;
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

void Search::reportPlaced() const {
    for (const Cursor& cursor : stack_) {
        const ir::Rule& rule = program_.rules[cursor.task->rule];
        observer_->placed(rule.body);
        observer_->placed(rule.expansions[cursor.choice.expansion].body);
    }
    for (const Placement& placement : placed_)
        observer_->placed(program_.components[placement.component].body);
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
    const std::span<Choice> room = arena_.array<Choice>(catalogue_.rules[task->rule].widestTier);
    stack_.push_back({.task = task, .random = hash::step(13713, task->frame->words.seed), .undrawn = room.first(0)});
    return true;
}

bool Search::draw(Cursor& cursor) {
    const std::vector<Tier>& tiers = catalogue_.rules[cursor.task->rule].tiers;
    if (cursor.undrawn.empty()) {
        if (cursor.nextTier == tiers.size())
            return false;
        const Tier& tier = tiers[cursor.nextTier++];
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
        for (drawn = cursor.undrawn.begin(); drawn != end && !((sum += drawn->ratio) >= wanted);)
            ++drawn;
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
        const ir::Expansion& expansion = program_.rules[task.rule].expansions[cursor.choice.expansion];
        const ir::FrameCode& code = catalogue_.plan.rules[task.rule].expansions[cursor.choice.expansion];
        Frame& frame = frames_.child(*task.frame, task.frame->words.origin, expansion.body, code);
        if (observer_ != nullptr)
            observer_->tried(expansion.body);
        if (!passesConditions(expansion.body, code, frame))
            continue;
        frames_.passOn(frame, expansion.body, code);
        cursor.frame = &frame;
        if (expansion.kind != ir::ExpansionKind::Component)
            return true;

        cursor.entrances = catalogue_.rules[task.rule].entrances[cursor.choice.expansion];
        if (cursor.entrances.size() > 1) {
            const std::span<Entrance> shuffled = arena_.copy(cursor.entrances);
            shuffle(shuffled, hash::step(16512, frame.words.seed));
            cursor.entrances = shuffled;
        }
    }
    return true;
}

bool Search::tryOption(Cursor& cursor) {
    const ir::Expansion& expansion = program_.rules[cursor.task->rule].expansions[cursor.choice.expansion];
    // `void` sets no checkpoint, so a later rollback passes over its task's other options.
    if (expansion.kind == ir::ExpansionKind::Void)
        return true;
    if (expansion.kind == ir::ExpansionKind::Component) {
        const Entrance& entrance = cursor.entrances.front();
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
    for (auto at = placedKeys_.begin(); (at = std::find(at, placedKeys_.end(), key)) != placedKeys_.end(); ++at) {
        const Placement& other = placed_[at - placedKeys_.begin()];
        if (other.component == component && other.frame->words.origin == frame.words.origin &&
            other.frame->words.rows == frame.words.rows)
            return true;
    }
    return false;
}

bool Search::tryComponent(const Cursor& cursor, u32 component, const Entrance& entrance) {
    const ir::FrameBody& body = program_.components[component].body;
    Frame& frame = frames_.entered(*cursor.frame, cursor.task->joint, component, entrance, cursor.choice.isMirrored);
    if (observer_ != nullptr)
        observer_->tried(body);

    const auto [x, y, z] = frame.words.origin;
    const u32 key = component + static_cast<u32>(x) * 0x9e3779b1 + static_cast<u32>(y) * 0x85ebca77 +
                    static_cast<u32>(z) * 0xc2b2ae3d;
    if (isAlreadyPlaced(component, frame, key)) {
        if (observer_ != nullptr)
            observer_->merged(body);
        return true;
    }
    if (!passesConditions(body, catalogue_.plan.components[component].frame, frame))
        return false;

    setCheckpoint();
    placed_.push_back({component, &frame});
    placedKeys_.push_back(key);
    if (claimAreas(component, frame) && openNodes(component, frame, entrance.node))
        return true;
    rollBack();
    return false;
}

bool Search::claimAreas(u32 id, const Frame& frame) {
    const ir::Component& component = program_.components[id];
    if (component.areas.empty())
        return true;
    const u32* corners = evaluator_.evaluate(catalogue_.plan.components[id].areas, frame);
    for (const ir::Area& area : component.areas) {
        const Box box =
            Box::spanning(frame.toWorld(ir::wordsAs<Int3>(corners, 0)), frame.toWorld(ir::wordsAs<Int3>(corners, 1)));
        corners += 6;
        if ((area.mustOverlap || !area.mayOverlap) && areas_.meets(area.name, box) != area.mustOverlap)
            return reject(component.body, Observer::Reason::Area, area.span);
        if (!area.isVirtual)
            areas_.add(area.name, box);
    }
    return true;
}

bool Search::openNodes(u32 id, Frame& frame, u32 entryNode) {
    if (!catalogue_.opensRules[id])
        return true;
    const ir::Component& component = program_.components[id];
    const ir::ComponentCode& code = catalogue_.plan.components[id];
    frames_.passOn(frame, component.body, code.frame);

    const std::span<const u32> positions =
        arena_.copy(std::span(evaluator_.evaluate(code.nodes, frame), 3 * component.nodes.size()));
    const std::span<u32> order = arena_.array<u32>(component.nodes.size());
    std::iota(order.begin(), order.end(), 0);
    shuffle(order, hash::step(frame.words.seed ^ 1531, structureSeed_));
    for (u32 i : order) {
        const ir::Node& node = program_.nodes[component.nodes[i]];
        if (node.rule && component.nodes[i] != entryNode &&
            !open(*node.rule, frame, frame.toWorld(ir::wordsAs<Int3>(positions.data(), i)), node.orientation))
            return reject(component.body, Observer::Reason::Node, node.span);
    }
    return true;
}

bool Search::open(u32 id, const Frame& parent, Int3 origin, std::optional<Orientation> joint) {
    const ir::Rule& rule = program_.rules[id];
    const ir::FrameCode& code = catalogue_.plan.rules[id].frame;
    Frame& frame = frames_.child(parent, origin, rule.body, code);
    if (observer_ != nullptr)
        observer_->tried(rule.body);
    if (!passesConditions(rule.body, code, frame))
        return false;
    if (rule.expansions.empty())
        return reject(rule.body, Observer::Reason::NoExpansions, rule.body.span);
    frames_.passOn(frame, rule.body, code);

    const Task* task = arena_.make(Task{id, joint, &frame, queue_.front});
    if (static_cast<float>(hash::step(136841, frame.words.seed) % 1000) < rule.depthFirstProbability * 1000) {
        queue_.front = task;
    } else {
        back_.push_back(task);
        ++queue_.backEnd;
    }
    return true;
}

bool Search::passesConditions(const ir::FrameBody& body, const ir::FrameCode& code, const Frame& frame) {
    if (!code.conditions)
        return true;
    const u32 firstFalse = *evaluator_.evaluate(*code.conditions, frame);
    return firstFalse == body.conditions.size() ||
           reject(body, Observer::Reason::Condition, body.conditions[firstFalse].span);
}

bool Search::reject(const ir::FrameBody& body, Observer::Reason reason, Span cause) {
    if (observer_ != nullptr)
        observer_->rejected(body, reason, cause);
    return false;
}

} // namespace woglac::structures
