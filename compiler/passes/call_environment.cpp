#include "compiler/passes/expressions.h"

#include <fmt/format.h>

namespace woglac::passes {

/// Answers what one call's meaning asks of the compiler, and makes the fields that the runtime provides for it.
class Lowering::CallEnvironment final : public stdlib::Environment {
public:
    CallEnvironment(Lowering& lowering, Instance& instance)
        : lowering_(lowering), draft_(lowering.draft_), instance_(instance), call_(program().exprs[instance.expr]) {}

    Graph& graph() override { return draft_.graph; }
    const Program& program() override { return draft_.program; }
    u32 worldSeed() override { return draft_.worldSeed; }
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
        const BiomeParam& param = program().biomeParams[program().exprs[call_.args[arg]].index];
        std::vector<stdlib::BiomeValue> values;
        values.reserve(param.values.size());
        for (const std::optional<ExprId>& value : param.values)
            values.push_back(
                {lowering_.reach(instance_, value.value_or(param.defaultValue), instance_.place), value.has_value()});
        return values;
    }

    Mask discs(I32 seed, F32 radius) override {
        return Mask(provide({seed, radius}, {Kind::Mask, Storage::Bit}, Shape::Flat, [&] {
            const bool varies = (radius.variance() & ~varies::kFrame) != 0;
            Words<DiscWords> words;
            words.set(offsetof(DiscWords, seed), seed).set(offsetof(DiscWords, radius), varies ? F32() : radius);
            return Discs{settings(words.alone()), varies ? std::optional(arguments({radius})) : std::nullopt};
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
        const std::vector<Term> all{given.spawns, given.height, given.rule, given.radius, given.seed};
        return I32(provide(all, {Kind::I32, Storage::Half}, Shape::Solid, [&] {
            Words<SpawnWords> words;
            words.set(offsetof(SpawnWords, radius), given.radius).set(offsetof(SpawnWords, seed), given.seed);
            return Spawn{settings(words.alone()), arguments({given.spawns, given.height, given.rule}),
                         lowering_.flow_.referentsOf(call_.args[0])};
        }));
    }

private:
    std::string name() const {
        return fmt::format("{} at {}", signatureOf(call_).name, lowering_.describe(instance_.expr));
    }
    Span span() const { return draft_.program.spans[instance_.expr]; }

    KernelId settings(std::vector<Term> words) { return draft_.addPoint("settings of " + name(), std::move(words)); }

    FieldId arguments(std::vector<Term> values) {
        return draft_.addComputed({.name = "arguments of " + name(), .values = std::move(values), .exprs = call_.args},
                                  span());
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
