#pragma once

#include "runtime/structures/area_index.h"
#include "runtime/structures/frames.h"

namespace woglac::structures {

constexpr u32 kMaxRounds = 16384;
constexpr std::size_t kMaxStackedTasks = 4096;
constexpr std::size_t kMaxSearchBytes = std::size_t{64} << 20;

/// A component where it has been placed.
struct Piece {
    u32 component;
    const Frame* frame;
};

/// The backtracking search that grows one structure at a time. Its memory is used again for the next.
class Search {
public:
    Search(const ir::Plan& plan, Evaluator& evaluator, Observer* observer = nullptr)
        : plan_(plan), rules_(plan.structures.rules), components_(plan.structures.components), evaluator_(evaluator),
          observer_(observer), frames_(plan, evaluator, arena_) {}

    /// The components in the order placed, valid until the next call; nothing if the entry rule does not open, or a
    /// `minCount` is not met. Throws a `Failure` if the search fails. See `ir::FrameWords` for `layout`.
    std::optional<std::span<const Piece>> grow(u32 entryRule, Int3 origin, u32 seed, u32 layout);

    /// What the last call gave.
    std::span<const Piece> pieces() const { return placed_; }
    std::span<const PlacedArea> areas() const { return areas_.all(); }

    const ir::Plan& plan() const { return plan_; }
    Evaluator& evaluator() const { return evaluator_; }

private:
    /// A rule that has been opened.
    struct Task {
        u32 rule;
        std::optional<Orientation> joint;
        const Frame* frame;
        const Task* next; ///< In the queue's front part.
    };

    /// A task on the stack, and how far it has got. Expansions are drawn only as they are needed.
    struct Cursor {
        const Task* task;
        u32 random;
        u32 nextTier = 0;
        std::span<ir::Choice> undrawn;
        float total = 0;
        ir::Choice choice{};
        const Frame* frame = nullptr; ///< The expansion's.
        std::span<const ir::Entrance> entrances;
    };

    /// Tasks put in front form a list and those put behind an array, so that three words remember the queue.
    struct Queue {
        const Task* front = nullptr;
        std::size_t backBegin = 0, backEnd = 0;
    };

    struct Checkpoint {
        Queue queue;
        std::size_t placed, areas, stack;
        Arena::Mark memory;
    };

    void setCheckpoint();
    void rollBack();
    bool startNextTask();
    bool draw(Cursor& cursor);
    bool findOption(Cursor& cursor);
    bool tryOption(Cursor& cursor);
    bool tryComponent(const Cursor& cursor, u32 component, const ir::Entrance& entrance);
    bool isAlreadyPlaced(u32 component, const Frame& frame, u32 key) const;
    bool claimAreas(const ir::ComponentCode& component, const Frame& frame);
    bool openNodes(const ir::ComponentCode& component, Frame& frame, u32 entryNode);
    bool open(u32 rule, const Frame& parent, Int3 origin, std::optional<Orientation> joint);
    bool passesConditions(const ir::FrameCode& code, const Frame& frame);
    bool reject(const ir::FrameCode& code, Observer::Reason reason, Span cause);
    void checkLimits(u32 round, u32 entryRule) const;
    u32 countOf(u32 component) const;
    bool meetsMinCounts(u32 entryRule) const;
    void reportPlaced() const;

    const ir::Plan& plan_;
    std::span<const ir::RuleCode> rules_;
    std::span<const ir::ComponentCode> components_;
    Evaluator& evaluator_;
    Observer* observer_;
    Arena arena_;
    FrameMaker frames_;

    u32 structureSeed_ = 0;
    Queue queue_;
    std::vector<const Task*> back_;
    std::vector<Cursor> stack_;
    std::vector<Checkpoint> checkpoints_;
    std::vector<Piece> placed_;
    std::vector<u32> placedKeys_; ///< A hash of each piece, to find a loop's end quickly.
    AreaIndex areas_;
};

} // namespace woglac::structures
