#include "runtime/engine/columns.h"

#include "compiler/support/limits.h"

#include <tsl/robin_map.h>

namespace woglac::engine {
namespace {

/// Enough for several rows of a square of requests, with the columns around them. Keeping more would cost a small world
/// more in fresh memory than it saves. The many light columns within a spawn's radius count for what they take.
constexpr std::size_t kHeaviestColumnsKept = 80;
constexpr std::size_t kLeastBytes = std::size_t{2} << 20;
constexpr std::size_t kSmallestBlock = 4096;
constexpr std::size_t kFirstBuckets = 64;

Int3 footOf(u64 column) { return {static_cast<i32>(column >> 32), static_cast<i32>(column), 0}; }

struct ColumnHash {
    std::size_t operator()(u64 key) const noexcept { return key * 0x9e3779b97f4a7c15 >> 40; }
};

} // namespace

SharedTiles::SharedTiles(std::size_t fields) : tiles(fields), memory(kSmallestBlock) {}

Column::Column(u64 key, std::shared_ptr<SharedTiles> shared)
    : key_(key), shared_(std::move(shared)), memory_(kSmallestBlock) {}

OwnTile& Column::add(const OwnTile& tile) {
    const auto link = [&](OwnTile* linked) { linked->next = std::exchange(bucketOf(linked->key), linked); };
    if (++tiles_ > buckets_.size()) {
        const std::size_t count = std::max(kFirstBuckets, 4 * buckets_.size());
        auto* fresh = reinterpret_cast<OwnTile**>(memory_.lines(count * sizeof(void*)));
        const std::span<OwnTile*> old = std::exchange(buckets_, std::span(fresh, count));
        std::ranges::fill(buckets_, nullptr);
        for (OwnTile* moved : old)
            while (moved != nullptr)
                link(std::exchange(moved, moved->next));
    }
    OwnTile* kept = memory_.make(tile);
    link(kept);
    return *kept;
}

struct Columns::Index : tsl::robin_map<u64, std::list<Column>::iterator, ColumnHash> {};

Columns::Columns(Engine& engine)
    : engine_(engine), cache_(*engine.cache()), fields_(engine.plan().fields.size()),
      index_(std::make_unique<Index>()) {
    cache_.addWorker(1);
}

Columns::~Columns() { cache_.addWorker(-1); }

void Columns::beginErrand() {
    ++errand_;
    mostBytes_ = std::max(cache_.budgetForWorker(), kLeastBytes);
    errandBytes_ = 0;
    recent_ = {};
}

void Columns::count(Column& column, std::size_t bytes) {
    if (bytes == 0)
        return;
    column.bytes_ += bytes;
    bytes_ += bytes;
    heaviest_ = std::max(heaviest_, column.bytes_);
    errandBytes_ += bytes;
    // The limit counts a gather as a step of one block, so an errand may pass it after all.
    if (errandBytes_ > kMaxFootprintBytes)
        beginErrand();
    evictOldest();
}

Column& Columns::find(u64 key) {
    auto found = index_->find(key);
    // A column that is too tall or too full of frames for the budget starts afresh.
    if (found != index_->end() && found->second->errand_ != errand_ &&
        found->second->memory_.bytesHeld() > mostBytes_) {
        found->second->key_ |= 1; // No position gives such a key.
        index_->erase(found);
        found = index_->end();
    }
    std::size_t newBytes = 0;
    if (found == index_->end()) {
        const auto make = [&] {
            return Cached{std::make_shared<SharedTiles>(fields_), sizeof(SharedTiles) + fields_ * sizeof(void*), false};
        };
        const Cached shared = cache_.get(engine_.keyOf(footOf(key)), this, std::ref(make));
        byAge_.emplace_back(key, std::static_pointer_cast<SharedTiles>(shared.value));
        found = index_->emplace(key, std::prev(byAge_.end())).first;
        newBytes = sizeof(Column) + shared.bytes;
    }

    Column& column = *found->second;
    if (std::exchange(column.errand_, errand_) != errand_)
        byAge_.splice(byAge_.end(), byAge_, found->second);
    if (!std::exchange(column.isHeld_, true))
        held_.push_back(&column);
    recentAt(key) = &column;
    count(column, newBytes);
    return column;
}

void Columns::evictOldest() {
    const std::size_t limit = std::min(mostBytes_, kHeaviestColumnsKept * heaviest_);
    for (auto oldest = byAge_.begin(); bytes_ > limit && oldest != byAge_.end() && oldest->errand_ != errand_;) {
        if (oldest->isHeld_) {
            ++oldest;
        } else {
            bytes_ -= oldest->bytes_;
            index_->erase(oldest->key_);
            oldest = byAge_.erase(oldest);
        }
    }
}

OwnTile& Columns::add(Column& column, const OwnTile& tile) {
    const std::size_t before = column.memory_.bytesHeld();
    OwnTile& kept = column.add(tile);
    count(column, column.memory_.bytesHeld() - before);
    return kept;
}

std::byte* Columns::allocateOwn(Column& column, std::size_t bytes) {
    const std::size_t before = column.memory_.bytesHeld();
    std::byte* memory = column.memory_.lines(bytes);
    count(column, column.memory_.bytesHeld() - before);
    return memory;
}

std::byte* Columns::allocateShared(Column& column, std::size_t bytes) {
    SharedTiles& shared = *column.shared_;
    std::unique_lock lock(shared.allocating);
    const std::size_t before = shared.memory.bytesHeld();
    std::byte* memory = shared.memory.lines(bytes);
    const std::size_t growth = shared.memory.bytesHeld() - before;
    lock.unlock();
    if (growth > 0) {
        cache_.charge(engine_.keyOf(footOf(column.key_)), &shared, growth);
        count(column, growth);
    }
    return memory;
}

} // namespace woglac::engine
