#pragma once

#include "runtime/world/crew.h"
#include "runtime/world/stored_world.h"
#include "tools/games/block_reader.h"

/// Writing an area in the formats of games and editors.
namespace woglac::exporting {

/// Thrown once the user has asked to stop.
struct Interrupted : std::exception {};

/// Boxes of one size that cover an area, and are cut to it. They run along x first, then y, and then z.
class Tiling {
public:
    /// The tiles' corners lie at `origin` and at multiples of `size` from there.
    Tiling(const Box& area, Int3 size, Int3 origin = {});

    u64 count() const { return static_cast<u64>(counts_[0]) * counts_[1] * counts_[2]; }
    i64 countAlong(int axis) const { return counts_[axis]; }
    Box operator[](u64 index) const;

private:
    Box area_;
    Int3 size_;
    std::array<i64, 3> first_{}, counts_{};
};

/// An area of a world's blocks, which all threads read while what they make of it is written in a fixed order.
class Source {
public:
    struct Options {
        Box area;
        unsigned threads = 1;
        StoredWorld* store = nullptr;           ///< Null to read from the program alone.
        std::function<bool()> isInterrupted;    ///< Any thread may call it.
        std::function<void(double)> onProgress; ///< Gets the share of the area that is written.
    };

    /// What a thread reads with.
    struct Reader {
        engine::Worker& worker;
        games::BlockReader blocks;
    };

    using Write = std::function<void()>;
    using Prepare = std::function<Write(Reader&, const Box& part)>;

    /// The engine's first output is the blocks.
    /// `uids` are by ID. Reading a block that has none is an error.
    Source(engine::Engine& engine, const std::vector<std::string>& uids, Options options);

    const Box& area() const { return options_.area; }
    void checkInterruption() const;

    /// Prepares several parts at once, and runs their writes one at a time, in order. Few are ever held in memory.
    /// A part that is empty is skipped.
    void forEachPart(u64 count, const std::function<Box(u64)>& partAt, const Prepare& prepare);
    void forEachPart(const Tiling& tiling, const Prepare& prepare);

    /// For work that cannot be shared.
    void withReader(const std::function<void(Reader&)>& work);

    /// Whether any chunk that was read has this block.
    bool hasSeen(u16 id) const { return seen_[id]; }

private:
    Reader readerFor(engine::Worker& worker);
    ir::Produced fetch(engine::Worker& worker, Int3 origin, std::byte* payload);

    const ir::Output& output_;
    const std::vector<std::string>& uids_;
    const Options options_;
    Crew crew_;
    std::vector<std::atomic<bool>> seen_;
};

} // namespace woglac::exporting
