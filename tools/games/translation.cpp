#include "tools/games/translation.h"

namespace woglac::games {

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
    const auto needsFitting = [&](u16 id) { return !fitted_[id].empty(); };
    readInto(volume, reader, area, unfitted_, [&](const BlockReader::Chunk& chunk, const Box& part) {
        if (chunk.onlyBlock ? !needsFitting(*chunk.onlyBlock) : std::ranges::none_of(chunk.cells, needsFitting))
            return;
        forEachPoint(part, [&](Int3 position) {
            if (const u16 id = reader.at(position); needsFitting(id))
                *volume.from(position) = fitted_[id][chooseFitting(reader, shapes_, position)];
        });
    });
    return volume;
}

} // namespace woglac::games
