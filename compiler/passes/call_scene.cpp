#include "compiler/passes/expressions.h"

#include <fmt/format.h>

namespace woglac::passes {

/// Answers what one call's meaning asks of the compiler, and makes the fields that the runtime provides for it.
class Lowering::CallScene final : public stdlib::Scene {
public:
    CallScene(Lowering& lowering, Instance& instance)
        : lowering_(lowering), draft_(lowering.draft_), instance_(instance), call_(program().exprs[instance.expr]) {}

    Graph& graph() override { return draft_.graph; }
    const Program& program() override { return *draft_.plan.program; }
    u32 worldSeed() override { return draft_.plan.worldSeed; }
    const Place& place() override { return lowering_.places_[instance_.place].place; }

    Value sample(int arg, const Position& position) override {
        return lowering_.sample(instance_, call_.args[arg], position);
    }
    Value valueIn(int arg, const Place& place) override {
        return lowering_.reach(instance_, call_.args[arg], lowering_.intern(place));
    }
    Ptr biomeTile() override { return lowering_.biomeTile(place()); }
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

    FieldId store(std::vector<Term> channels) override {
        std::vector<u32> key = idsIn(graph(), channels);
        key.push_back(static_cast<u32>(FieldKind::Computed));
        return once(std::move(key), [&] {
            const FieldId field = draft_.addComputed("arguments of " + name(), std::move(channels));
            draft_.plan.fields[field].isCached = false;
            return field;
        });
    }

    Term provided(FieldKind kind, std::vector<Term> settings, std::vector<FieldId> inputs) override {
        std::vector<u32> key = idsIn(graph(), settings);
        key.insert(key.end(), inputs.begin(), inputs.end());
        key.insert(key.end(), {static_cast<u32>(inputs.size()), static_cast<u32>(kind)});
        return draft_.read({once(std::move(key), [&] { return addProvided(kind, settings, inputs); }), 0}, place());
    }

private:
    std::string name() const {
        return fmt::format("{} at {}", signatureOf(call_).name, lowering_.describe(instance_.expr));
    }

    template <class Make>
    FieldId once(std::vector<u32> key, Make make) {
        const auto [entry, isNew] = lowering_.fields_.try_emplace(std::move(key));
        return isNew ? entry->second = make() : entry->second;
    }

    FieldId addProvided(FieldKind kind, const std::vector<Term>& settings, const std::vector<FieldId>& inputs) {
        Field field{.kind = kind, .inputs = inputs, .name = name(), .span = program().spans[instance_.expr]};
        if (kind == FieldKind::Spawn) {
            field.shape = Shape::Solid;
            field.channels = {{Kind::I32, Storage::Half}};
            field.isCached = false; // The structures are cached, and painting them again is cheaper than keeping tiles.
            lowering_.hasSpawns_ = true;
        } else if (kind == FieldKind::Poisson) {
            field.channels = {{Kind::Mask, Storage::Bit}};
            for (FieldId radii : inputs)
                draft_.plan.fields[radii].isCached = true;
        } else {
            field.shape = Shape::Point;
            field.channels = {{Kind::F32, Storage::Word}};
        }
        for (const Term& setting : settings)
            field.usesFrame |= (setting.variance() & varies::kFrame) != 0;
        for (FieldId source : inputs)
            field.usesFrame |= draft_.plan.fields[source].usesFrame;
        if (!settings.empty())
            field.settings = draft_.addPoint("settings of " + field.name, settings);
        return draft_.addField(std::move(field));
    }

    Lowering& lowering_;
    Draft& draft_;
    Instance& instance_;
    const Expr& call_;
};

Value Lowering::applyMeaning(Instance& instance, std::vector<Value> args) {
    CallScene scene(*this, instance);
    stdlib::Call call(std::move(args), &scene);
    return stdlib::library().meaning(program_.exprs[instance.expr].index)(call);
}

} // namespace woglac::passes
