#include "tools/games/translation.h"

#include <span>

namespace woglac::games {
namespace {

/// Sets a part of one chunk to `values[ID]`.
void copyInto(Volume& volume, const BlockReader::Chunk& chunk, const Box& part, const std::vector<u16>& values) {
    const i64 length = sideOf(part, 0);
    forEachPoint({part.low, {part.low[0], part.high[1], part.high[2]}}, [&](Int3 start) {
        if (chunk.onlyBlock)
            std::fill_n(volume.from(start), length, values[*chunk.onlyBlock]);
        else
            std::ranges::transform(std::span(chunk.cells).subspan(cellOf(start), length), volume.from(start),
                                   [&](u16 id) { return values[id]; });
    });
}

} // namespace

Translation::Translation(const Game& game, const std::vector<std::string>& uids, const std::vector<Choice>& choices) {
    std::map<State, u16> numbers;
    const auto numberOf = [&](const Choice& choice, Placement placement) {
        const auto [entry, isNew] = numbers.emplace(game.place(choice, placement), states_.size());
        if (isNew)
            states_.push_back(entry->first);
        if (states_.size() > UINT16_MAX + 1)
            throw std::runtime_error("the blocks have more than the limit of 65,536 states in this game");
        return entry->second;
    };
    numberOf({std::string(game.air())}, {});

    for (std::size_t id = 0; id < uids.size(); ++id) {
        const Sort* sort = game.catalogue.find(choices[id].name);
        shapes_.push_back(sort != nullptr ? Shape{sort->body, sort->fit} : Shape{Body::Cube});
        const Placement given = Placement::of(uids[id]);
        std::vector<u16>& fitted = fitted_.emplace_back();
        for (const Placement& fitting : fittingsOf(shapes_.back().fit))
            fitted.push_back(numberOf(choices[id], given.completedBy(fitting)));
        unfitted_.push_back(fitted.front());
        if (std::ranges::count(fitted, fitted.front()) == std::ssize(fitted))
            fitted.clear();
    }
}

Volume Translation::read(BlockReader& reader, const Box& box, const Box& area) const {
    Volume volume(box, kEmpty);
    if (!area.meets(box))
        return volume;
    const auto needsFitting = [&](u16 id) { return !fitted_[id].empty(); };
    const Box wanted = area.clippedTo(box);
    const ChunkGrid grid(wanted);
    for (std::size_t column = 0; column < grid.columnCount(); ++column) {
        for (int layer = 0; layer < grid.counts[2]; ++layer) {
            const Box part = wanted.clippedTo(chunkBox(grid.origin(column, layer)));
            const BlockReader::Chunk& chunk = reader.chunkAt(part.low);
            copyInto(volume, chunk, part, unfitted_);
            if (chunk.onlyBlock ? !needsFitting(*chunk.onlyBlock) : std::ranges::none_of(chunk.cells, needsFitting))
                continue;
            forEachPoint(part, [&](Int3 position) {
                if (const u16 id = reader.at(position); needsFitting(id))
                    *volume.from(position) = fitted_[id][chooseFitting(reader, shapes_, position)];
            });
        }
    }
    return volume;
}

} // namespace woglac::games
