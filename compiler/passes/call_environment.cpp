#include "compiler/passes/expressions.h"
#include "compiler/passes/ranges.h"

namespace woglac::passes {

/// Answers what one call's meaning asks of the compiler, and makes the fields that the runtime provides for it.
class Lowering::CallEnvironment final : public stdlib::Environment {
public:
    CallEnvironment(Lowering& lowering, Instance& instance)
        : lowering_(lowering), draft_(lowering.draft_), instance_(instance), call_(program().exprs[instance.expr]) {}

    Graph& graph() override { return draft_.graph; }
    const Program& program() override { return draft_.program; }
    I32 worldSeed() override { return draft_.worldSeed(); }
    bool tabulates() override { return draft_.switches.tables; }
    const Place& place() override { return lowering_.places_[instance_.place].place; }

    Value sample(int arg, const Position& position) override {
        return lowering_.sample(instance_, call_.args[arg], position);
    }
    Value valueIn(int arg, const Place& place) override {
        return lowering_.reach(instance_, call_.args[arg], lowering_.intern(place));
    }
    stdlib::BiomeMapView biomeMap() override { return lowering_.biomeMap(place()); }
    Position nodePosition(int arg) override { return lowering_.nodePosition(instance_, call_.args[arg]); }

    std::vector<stdlib::BiomeValue> biomeValues(int arg) override {
        const BiomeParam& param = biomeParam(arg);
        std::vector<stdlib::BiomeValue> values;
        for (u32 biome : program().biomeSets[param.set].biomes) {
            const std::optional<ExprId>& value = param.values[biome];
            values.push_back({biome, lowering_.reach(instance_, value.value_or(param.defaultValue), instance_.place),
                              value.has_value()});
        }
        return values;
    }

    std::vector<F32> biomeScores(int arg) override {
        return biomeParam(arg).set == 0 ? std::vector<F32>() : lowering_.biomeScores(biomeParam(arg).set, place());
    }

    F32 findZ(int condition, int from, int to) override {
        return lowering_.findZ(instance_.expr, {call_.args[condition], call_.args[from], call_.args[to]}, place());
    }

    std::optional<I32> scan(int condition, i32 reach) override {
        if (!draft_.switches.scans || isCoarse(place().position))
            return std::nullopt;
        return lowering_.scan(instance_.expr, call_.args[condition], reach, place());
    }

    const Raster& picture(int arg) override { return *rasterOf(arg); }
    I32 pixel(int arg, u32 channel, I32 x, I32 y) override {
        return I32(draft_.read({draft_.fieldOf(rasterOf(arg), name(), span()), channel}, Place::at({x, y, 0})));
    }
    I32 withoutStates(I32 block) override { return lowering_.blocks_.baseOf(block); }

    Mask discs(I32 seed, F32 radius) override {
        return Mask(provide({seed, radius}, {Kind::Mask, Storage::Bit}, Shape::Flat, [&] {
            const bool varies = (radius.variance() & ~varies::kFrame) != 0;
            Words<DiscWords> words;
            words.set(offsetof(DiscWords, seed), seed).set(offsetof(DiscWords, radius), varies ? F32() : radius);
            const Range range = Ranges(draft_).of(radius);
            return Discs{settings(words.alone()), varies ? std::optional(arguments({radius})) : std::nullopt,
                         program().edition > 1, asFloat(range.highest.bits())};
        }));
    }

    F32 extreme(F32 value, Op minOrMax) override {
        return F32(provide({value}, {Kind::F32, Storage::Word}, Shape::Point,
                           [&] { return Extreme{arguments({value}), minOrMax}; }));
    }

    I32 spawn(const stdlib::SpawnArguments& given) override {
        if (draft_.variant.isBare)
            return kUndefinedBlock;
        lowering_.hasSpawns_ = true;
        std::vector<Term> all{given.spawns, given.height, given.rule, given.radius, given.seed};
        if (given.heights)
            all.insert(all.end(), {I32(given.heights->front()), I32(given.heights->back())});
        return I32(provide(all, {Kind::I32, Storage::Half}, Shape::Solid, [&] {
            Words<SpawnWords> words;
            words.set(offsetof(SpawnWords, radius), given.radius).set(offsetof(SpawnWords, seed), given.seed);
            Spawn source{settings(words.alone()),
                         given.heights ? arguments({given.spawns}, Shape::Solid)
                                       : arguments({given.spawns, given.height, given.rule}),
                         lowering_.flow_.referentsOf(call_.args[0])};
            if (given.heights)
                source.heights = {given.heights->front(), given.heights->back(), arguments({given.rule}, Shape::Solid)};
            return source;
        }));
    }

    F32 measure(int spawn, u32 areaName, i32 reach, Areas::Measure measure) override {
        if (draft_.variant.isBare)
            return measure == Areas::kDistance ? static_cast<float>(reach) : 0.0f;
        const FieldId layout = layoutOf(definitionOf(program(), call_.args[spawn]));
        const std::vector<Term> all{I32(indexOf(layout)), I32(areaName), I32(reach)};
        const F32 value(provide(all, {Kind::F32, Storage::Word}, Shape::Flat,
                                [&] { return Areas{layout, areaName, reach, measure}; }));
        return measure == Areas::kDistance ? assumeRange(value, 0.0f, static_cast<float>(reach))
                                           : assumeRange(value, -0x1p32f, 0x1p32f);
    }

private:
    const BiomeParam& biomeParam(int arg) { return program().biomeParams[program().exprs[call_.args[arg]].index]; }
    const std::shared_ptr<const Raster>& rasterOf(int arg) {
        return program().pictures[static_cast<u32>(asFloat(program().exprs[call_.args[arg]].index))];
    }

    FieldId layoutOf(ExprId spawn) {
        if (!lowering_.layouts_.contains(spawn)) {
            Field field = draft_.plan.fields[*lowering_.lower(spawn, draft_.own).word().node().field()];
            const std::vector<Layout>& layouts = program().layouts;
            std::get<Spawn>(field.source).layout =
                std::ranges::find(layouts, spawn, &Layout::spawn) - layouts.begin() + 1;
            field.name = "layout of " + field.name;
            lowering_.layouts_[spawn] = draft_.addField(std::move(field));
        }
        return lowering_.layouts_.at(spawn);
    }

    std::string name() const { return lowering_.describeCall(instance_.expr); }
    Span span() const { return draft_.program.spans[instance_.expr]; }

    KernelId settings(std::vector<Term> words) { return draft_.addPoint("settings of " + name(), std::move(words)); }

    FieldId arguments(std::vector<Term> values, Shape least = Shape::Flat) {
        return draft_.addComputed({.name = "arguments of " + name(), .values = std::move(values), .exprs = call_.args},
                                  span(), false, least);
    }

    /// Reads a field that is made once for each built-in and arguments.
    template <class MakeSource>
    Term provide(const std::vector<Term>& arguments, Channel channel, Shape shape, MakeSource makeSource) {
        const auto [entry, isNew] = lowering_.provided_.try_emplace({call_.index, idsIn(graph(), arguments)});
        if (isNew) {
            const auto usesFrame = [](const Term& argument) { return (argument.variance() & varies::kFrame) != 0; };
            entry->second = draft_.addField({.source = makeSource(),
                                             .shape = shape,
                                             .usesFrame = std::ranges::any_of(arguments, usesFrame),
                                             .channels = {channel},
                                             .name = name(),
                                             .span = span()});
        }
        return draft_.read({entry->second, 0}, place());
    }

    Lowering& lowering_;
    Draft& draft_;
    Instance& instance_;
    const Expr& call_;
};

Value Lowering::applyMeaning(Instance& instance, std::vector<Value> args) {
    CallEnvironment environment(*this, instance);
    stdlib::Call call(std::move(args), &environment);
    return stdlib::library().meaning(program_.exprs[instance.expr].index)(call);
}

} // namespace woglac::passes
