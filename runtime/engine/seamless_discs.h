#pragma once

#include "runtime/engine/tile.h"
#include "runtime/structures/frame.h"

#include <unordered_map>

namespace woglac::engine {

class Worker;

/// One worker's Poisson discs of one field, as edition 2 has them. Some columns are *tries*, each with a random rank,
/// and a try gets its disc unless that would touch the disc of a lower rank. Nothing in that knows of chunks.
///
/// Finding out for one try asks the same of those of lower ranks around it. Ranks fall along such a chain, so it is
/// short.
class SeamlessDiscs {
public:
    SeamlessDiscs(Worker& worker, const ir::Field& field) : worker_(worker), field_(field) {}

    const std::byte* tileAt(Int3 origin, const structures::Frame* frame, const Allocator& allocate);

private:
    enum class Fate : u8 { Open, Placed, Out };
    struct Try {
        u32 rank;
        i32 x, y;
        float radius;
        Fate fate = Fate::Open;

        bool operator<(const Try& other) const { return std::tie(rank, y, x) < std::tie(other.rank, other.y, other.x); }
        bool touches(const Try& other) const;
    };
    struct Tries {
        std::vector<Try> byRank;
        std::vector<const Try*> placed; ///< As far as they are known.
    };

    Tries& triesIn(Int3 column);
    void draw(Int3 column, Tries& tries);
    bool isPlaced(Try& one, Tries& home);
    bool findsRoom(const Try& one);

    Worker& worker_;
    const ir::Field& field_;
    const structures::Frame* frame_ = nullptr;
    u64 serial_ = 0; ///< Of the frame that all below belongs to.
    ir::DiscWords settings_{};
    std::unordered_map<u64, Tries> columns_;
    std::size_t bytes_ = 0;
};

} // namespace woglac::engine
