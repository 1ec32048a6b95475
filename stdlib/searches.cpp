#include "compiler/support/limits.h"
#include "stdlib/families.h"

#include <fmt/format.h>

namespace woglac::stdlib {
namespace {

std::string objectToLongSearch(std::span<const std::optional<float>> args) {
    const float steps = std::abs(std::floor(args[1].value_or(NAN)) - std::floor(args[2].value_or(NAN)));
    return steps > kMaxSearchSteps
               ? fmt::format("would take {} steps, more than the limit of {}; bring 'from' and 'to' closer", steps,
                             kMaxSearchSteps)
               : "";
}

Value stepsTo(Call& call) {
    Environment& environment = call.environment();
    const auto reach = static_cast<i32>(call[1].number().known().value());
    const auto none = static_cast<float>(std::abs(reach) + 1);
    if (const std::optional<I32> scanned = environment.scan(0, reach))
        return assumeRange(toFloat(*scanned), 1.0f, none);

    const auto& [x, y, z] = environment.place().position;
    F32 steps = none;
    for (i32 n = std::abs(reach); n > 0; --n)
        steps = ir::select(environment.sample(0, {x, y, z + (reach > 0 ? n : -n)}).mask(), F32(static_cast<float>(n)),
                           steps);
    return steps;
}

} // namespace

void defineSearches(Library& library) {
    library.section("Searching along z");
    const Parameter condition{Type::Bool, "condition", Role::Sampled};
    Signature search =
        positional(Type::Float, DimRule::Flat,
                   {condition, {Type::Float, "from", Role::SampledLow}, {Type::Float, "to", Role::SampledLow}});
    search.objection = objectToLongSearch;
    library
        .function("findZ", "The first z at which `condition` holds, going from `from` to `to`, both floored and both "
                           "included. If there is none, it is one step past `to`. Equal ends count as going down. It "
                           "looks no further than 4,096 steps. 2D.")
        .overload(search, [](Call& call) { return assumeRange(call.environment().findZ(0, 1, 2), -0x1p32f, 0x1p32f); });

    const ir::Demand reach{fmt::format("whole number from -{0} to {0}, other than 0", kMaxReach),
                           [](float n) { return n != 0 && wholeBetween<-kMaxReach, kMaxReach>().accepts(n); }};
    library
        .function("stepsTo",
                  "How many blocks higher `condition` first holds, from 1 to `reach`, and `abs(reach) + 1` if "
                  "it does not. `reach` is a constant from -64 to 64, and a negative one looks down. "
                  "`stepsTo(!isSolid, 4)` is the depth under the nearest air. 3D.")
        .overload(positional(Type::Float, DimRule::Solid, {condition, constantParameter("reach", reach)}), stepsTo);
}

} // namespace woglac::stdlib
