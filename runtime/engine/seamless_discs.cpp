#include "runtime/engine/seamless_discs.h"

#include "compiler/support/hash.h"
#include "runtime/engine/worker.h"

namespace woglac::engine {
namespace {

/// A square with a disc's radius as its side has this many tries. Discs then cover nine tenths of what any number
/// would.
constexpr float kTriesPerSquare = 2.5f;
/// Between two tiles, all is forgotten once it takes this much.
constexpr std::size_t kMostBytes = std::size_t{1} << 20;

float keptInRange(float radius) { return std::max(1.0f, std::min(radius, 64.0f)); }

i32 offsetOf(i32 a, i32 b) { return static_cast<i32>(static_cast<u32>(a) - static_cast<u32>(b)); }

} // namespace

bool SeamlessDiscs::Try::touches(const Try& other) const {
    const i32 dx = offsetOf(x, other.x), dy = offsetOf(y, other.y);
    const float reach = radius + other.radius;
    return static_cast<float>(dx * dx + dy * dy) <= reach * reach;
}

const std::byte* SeamlessDiscs::tileAt(Int3 origin, const Frame* frame, const Allocator& allocate) {
    const u64 serial = field_.usesFrame ? frame->serial : 0;
    if (bytes_ > kMostBytes || serial != serial_) {
        columns_.clear();
        bytes_ = 0;
    }
    frame_ = frame;
    serial_ = serial;
    settings_ = ir::wordsAs<ir::DiscWords>(worker_.evaluateAt(field_.as<ir::Discs>()->settings, {}, frame));

    std::byte* tile = allocate(field_.tileBytes);
    std::fill_n(tile, field_.tileBytes, std::byte{});
    Tries& home = triesIn(origin);
    for (Try& one : home.byRank)
        if (isPlaced(one, home))
            ir::storeElement(tile + field_.channels[0].offset, ir::Storage::Bit, flatIndexOf({one.x, one.y, 0}), 1);
    summarise(field_, tile);
    return tile;
}

SeamlessDiscs::Tries& SeamlessDiscs::triesIn(Int3 column) {
    const u64 key = u64{static_cast<u32>(column[0])} << 32 | static_cast<u32>(column[1]);
    if (const auto found = columns_.find(key); found != columns_.end())
        return found->second;
    Tries tries;
    draw(column, tries);
    bytes_ += sizeof tries + tries.byRank.capacity() * sizeof(Try);
    return columns_[key] = std::move(tries);
}

void SeamlessDiscs::draw(Int3 column, Tries& tries) {
    std::array<float, kColumnCells> radii;
    radii.fill(settings_.radius);
    if (const std::optional<ir::FieldId> id = field_.as<ir::Discs>()->radii) {
        const Columns::Scope scope(worker_.tiles().columns());
        const u32 offset = worker_.engine().plan().fields[*id].channels[0].offset;
        std::memcpy(radii.data(), worker_.tiles().cells(*id, column, frame_) + offset, sizeof radii);
    }
    std::array<u32, kColumnCells> ranks;
    const u32 ofColumn = hash::of(settings_.seed, column[0], column[1]);
    for (u32 cell = 0; cell < kColumnCells; ++cell)
        ranks[cell] = hash::finish(hash::step(cell, ofColumn));

    for (i32 cell = 0; cell < kColumnCells; ++cell) {
        const Int3 at = column + Int3{cell % kChunkSide, cell / kChunkSide, 0};
        const float radius = keptInRange(radii[flatIndexOf(at)]);
        if (static_cast<float>(ranks[cell] >> 8) * (radius * radius) < kTriesPerSquare * 0x1p24f)
            tries.byRank.push_back({ranks[cell], at[0], at[1], radius});
    }
    std::ranges::sort(tries.byRank, std::less<>());
}

bool SeamlessDiscs::isPlaced(Try& one, Tries& home) {
    if (one.fate == Fate::Open) {
        const auto isInWay = [&](const Try* other) { return other->touches(one); };
        const bool fits = std::ranges::none_of(home.placed, isInWay) && withStack([&] { return findsRoom(one); });
        if (fits)
            home.placed.push_back(&one);
        one.fate = fits ? Fate::Placed : Fate::Out;
    }
    return one.fate == Fate::Placed;
}

bool SeamlessDiscs::findsRoom(const Try& one) {
    const ir::Discs& discs = *field_.as<ir::Discs>();
    const auto reach = static_cast<i32>(one.radius + keptInRange(discs.radii ? discs.widest : settings_.radius)) + 1;
    const i32 x = one.x & 15, y = one.y & 15;
    std::vector<std::pair<Try*, Tries*>> rivals;
    for (i32 north = (y - reach) & ~15; north <= y + reach; north += kChunkSide) {
        for (i32 east = (x - reach) & ~15; east <= x + reach; east += kChunkSide) {
            Tries& tries = triesIn(chunkOrigin({one.x, one.y, 0}) + Int3{east, north, 0});
            if (std::ranges::any_of(tries.placed, [&](const Try* other) { return other->touches(one); }))
                return false;
            for (auto other = tries.byRank.begin(); other != tries.byRank.end() && *other < one; ++other)
                if (other->fate == Fate::Open && other->touches(one))
                    rivals.emplace_back(&*other, &tries);
        }
    }
    // The lowest ranks are the likeliest to have a disc, and the quickest to tell.
    std::ranges::sort(rivals, [](const auto& a, const auto& b) { return *a.first < *b.first; });
    return std::ranges::none_of(rivals, [&](const auto& rival) { return isPlaced(*rival.first, *rival.second); });
}

} // namespace woglac::engine
