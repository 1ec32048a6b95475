// Biomes without a grid: each position takes the one with the lowest score there.
#include "stdlib/biomes.h"
#include "stdlib/families.h"

namespace woglac::stdlib {
namespace {

/// Only a biome that is ruled out scores more.
constexpr float kWorstScore = 3e38f;
/// The roundings of a mean of more parts could add up to more than `ir::kMeanError`.
constexpr std::size_t kMostBoundedParts = 50;

/// The first of the lowest wins.
template <class ValueOf>
Value lowestOf(std::span<const F32> scores, ValueOf valueOf) {
    Value best = valueOf(0);
    F32 lowest = scores[0];
    for (std::size_t i = 1; i < scores.size(); ++i) {
        best = select(scores[i] < lowest, valueOf(i), best);
        lowest = min(lowest, scores[i]);
    }
    return best;
}

F32 lowestOf(std::span<const F32> scores) {
    F32 lowest = scores[0];
    for (const F32 score : scores)
        lowest = min(lowest, score);
    return lowest;
}

} // namespace

Mask isRuledOut(const ir::Biome& biome, const std::function<Value(ir::ExprId)>& valueOf) {
    Mask isOut = false;
    for (const ir::ExprId need : biome.needs)
        isOut = isOut || !valueOf(need).mask();
    return isOut;
}

F32 scoreOf(const ir::Biome& biome, const std::function<Value(ir::ExprId)>& valueOf) {
    F32 score = static_cast<float>(biome.conditions.size()) * -0.2f;
    for (const auto& [value, fit] : biome.conditions) {
        const F32 v = valueOf(value).number(), d = max(max(fit.low - v, v - fit.high), 0.0f) / fit.deviation;
        score = score + max(d, (d * d) * (d * d));
    }
    return ir::select(isRuledOut(biome, valueOf), F32(INFINITY), min(F32(kWorstScore), score));
}

I32 lowestBiome(std::span<const F32> scores, std::span<const u32> biomes) {
    return lowestOf(scores, [&](std::size_t i) { return Value(I32(biomes[i])); }).word();
}

Value nearestInSet(std::span<const F32> scores, std::span<const BiomeValue> values) {
    return lowestOf(scores, [&](std::size_t i) { return values[i].value; });
}

Value nearestSetterInSet(std::span<const F32> scores, std::span<const BiomeValue> values) {
    std::vector<F32> ofSetters;
    std::vector<BiomeValue> setters;
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (values[i].isSet) {
            ofSetters.push_back(scores[i]);
            setters.push_back(values[i]);
        }
    }
    if (setters.empty())
        return values[0].value;
    return select(lowestOf(ofSetters) <= kWorstScore, nearestInSet(ofSetters, setters), nearestInSet(scores, values));
}

Value weightedInSet(std::span<const F32> scores, std::span<const BiomeValue> values, F32 exponent) {
    const F32 lowest = lowestOf(scores);
    std::vector<Mask> counts;
    std::vector<F32> shares;
    F32 total = 0.0f;
    for (const F32 score : scores) {
        const bool isFirst = counts.empty();
        counts.push_back(score <= kWorstScore || (Mask(isFirst) && lowest > kWorstScore));
        const F32 lead = min(score, kWorstScore) - min(lowest, kWorstScore);
        shares.push_back(ir::select(counts.back(), ir::lanewise(RoutineId::exp, {-exponent * lead}), F32(0.0f)));
        total = total + shares.back();
    }
    return Value::build(values[0].value.size, [&](int component) {
        F32 sum = 0.0f;
        std::vector<std::pair<Mask, F32>> parts;
        for (std::size_t i = 0; i < values.size(); ++i) {
            sum = sum + ir::select(shares[i] == 0.0f, F32(0.0f), values[i].value[component] * shares[i]);
            parts.emplace_back(counts[i], values[i].value[component]);
        }
        // The lowest has a share of 1, and none has more.
        const bool isMean =
            exponent.known() >= 0.0f && exponent.known() < INFINITY && parts.size() <= kMostBoundedParts;
        return isMean ? assumeMean(sum / total, parts) : sum / total;
    });
}

} // namespace woglac::stdlib
