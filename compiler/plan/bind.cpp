#include "compiler/plan/bind.h"

namespace woglac::ir {

void bind(Plan& plan, u32 worldSeed, const BlockCoding& blocks) {
    const auto wordOf = [&](const Given& given) -> u32 {
        switch (given.what) {
        case Given::kSeed: return worldSeed;
        case Given::kCode: return blocks.codeOf(given.of);
        case Given::kRecoded: return blocks.recoded(given.recoding, plan.givenWords[given.of]);
        case Given::kFirstRecoded: return blocks.rangeOf(given.recoding).first;
        case Given::kLastRecoded: break;
        }
        return blocks.rangeOf(given.recoding).second;
    };
    plan.givenWords.clear();
    for (const Given& given : plan.givens)
        plan.givenWords.push_back(wordOf(given));

    for (Field& field : plan.fields) {
        if (auto* map = std::get_if<BiomeMap>(&field.source))
            map->seed = worldSeed;
        if (auto* pixels = std::get_if<Pixels>(&field.source); pixels != nullptr && pixels->recoding)
            pixels->raster = blocks.tableOf(*pixels->recoding);
    }
    plan.structures.turns = blocks.turns();
}

} // namespace woglac::ir
