#include "stdlib/families.h"

#include <fmt/format.h>

namespace woglac::stdlib {

const Function* Library::find(std::string_view name) const {
    const auto found = byName_.find(name);
    return found == byName_.end() ? nullptr : &functions_[found->second];
}

Library& Library::function(std::string name, std::string description) {
    [[maybe_unused]] const bool isNew = byName_.emplace(name, functions_.size()).second;
    assert(isNew);
    functions_.push_back({std::move(name), section_, std::move(description), {}});
    return *this;
}

Library& Library::overload(ir::Signature signature, Meaning meaning) {
    signature.name = functions_.back().name;
    functions_.back().overloads.push_back(static_cast<ir::BuiltinId>(signatures_.size()));
    signatures_.push_back(std::move(signature));
    meanings_.push_back(std::move(meaning));
    return *this;
}

void overloadNoise(Library& library, int axes, std::vector<Parameter> parameters, const NoiseMeaning& meaning) {
    library.overload(positional(Type::Float, axes == 2 ? DimRule::Flat : DimRule::Solid, parameters),
                     [=](Call& call) { return meaning(call, std::nullopt); });
    parameters.push_back({axes == 2 ? Type::Float2 : Type::Float3, "at"});
    library.overload(positional(Type::Float, DimRule::OfLast, parameters),
                     [=](Call& call) { return meaning(call, call[call.size() - 1]); });
}

std::string noteOnAt(int axes) { return fmt::format("{}D, or with `at`, the value at that position.", axes); }

const Library& library() {
    static const Library kLibrary = [] {
        Library built;
        for (auto* define : {defineArithmetic, defineElementary, defineVectors, defineLogic, defineSampling,
                             defineSearches, defineRandom, defineLatticeNoise, defineSimplex, defineVoronoi,
                             defineCurves, definePictures, defineBiomes, defineStructures})
            define(built);
        return built;
    }();
    return kLibrary;
}

std::string toString(const ir::Signature& signature) {
    std::string text = fmt::format("{} {}(", nameOf(signature.result), signature.name);
    for (const Parameter& parameter : signature.parameters) {
        text += text.back() == '(' ? "" : ", ";
        text += parameter.role == Role::Picture ? fmt::format(R"("{}.png")", parameter.name)
                                                : fmt::format("{} {}", nameOf(parameter.type), parameter.name);
    }
    return text + (signature.repeated > 0 ? ", ...)" : ")");
}

} // namespace woglac::stdlib
