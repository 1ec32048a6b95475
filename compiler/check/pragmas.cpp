#include "compiler/check/pragmas.h"

#include "compiler/check/passes.h"
#include "compiler/support/spelling.h"

#include <cmath>

namespace woglac::check {
namespace {

template <bool ir::Node::* Flag>
void setNodeFlag(Context& context, u32 node, float value) {
    context.program.nodes[node].*Flag = value != 0;
}

constexpr std::string_view kCount = "a whole number from 0 to 1000000";
bool isCount(float value) { return value >= 0 && value <= 1e6f && value == std::floor(value); }

constexpr std::array<Pragma, 15> kPragmas{{
    // `declare` has acted on this one.
    {"edition", Kind::Root, Type::Float, [](Context&, u32, float) {}, "1 or 2",
     [](float edition) { return edition == 1 || edition == 2; }},
    {"biomeGridSize", Kind::Root, Type::Float,
     [](Context& context, u32, float size) { context.program.biomeGridSize = static_cast<u32>(size); },
     "a power of two from 16 to 8192",
     [](float size) { return size >= 16 && size <= 8192 && size == std::ldexp(1.0f, std::ilogb(size)); }},
    {"seedStructures", Kind::Root, Type::Bool,
     [](Context& context, u32, float value) {
         context.program.seedStructures = value != 0;
         context.saysSeedStructures = true;
     }},
    {"biomeSet", Kind::Namespace, Type::Bool,
     [](Context& context, u32 index, float value) {
         context.biomeSetNamespaces.erase(index);
         if (value != 0)
             context.biomeSetNamespaces.insert(index);
     }},
    {"depthFirstProbability", Kind::Rule, Type::Float,
     [](Context& context, u32 rule, float value) { context.program.rules[rule].depthFirstProbability = value; }},
    {"priority", Kind::Expansion, Type::Float,
     [](Context& context, u32 expansion, float value) { context.expansions[expansion].priority = value; }},
    {"probabilityRatio", Kind::Expansion, Type::Float,
     [](Context& context, u32 expansion, float value) { context.expansions[expansion].ratio = value; },
     "a number that is not negative", [](float ratio) { return ratio >= 0; }},
    {"allowMirroring", Kind::Component, Type::Bool,
     [](Context& context, u32 index, float value) { context.program.components[index].allowMirroring = value != 0; }},
    {"minCount", Kind::Component, Type::Float,
     [](Context& context, u32 index, float count) {
         context.program.components[index].minCount = static_cast<u32>(count);
     },
     kCount, isCount},
    {"maxCount", Kind::Component, Type::Float,
     [](Context& context, u32 index, float count) {
         context.program.components[index].maxCount = static_cast<u32>(count);
     },
     kCount, isCount},
    {"allowRotation", Kind::Node, Type::Bool, setNodeFlag<&ir::Node::allowRotation>},
    {"adjacent", Kind::Node, Type::Bool, setNodeFlag<&ir::Node::adjacent>},
    {"horizontalEdge", Kind::Node, Type::Bool, setNodeFlag<&ir::Node::horizontalEdge>},
    {"verticalEdge", Kind::Node, Type::Bool, setNodeFlag<&ir::Node::verticalEdge>},
    {"marker", Kind::Node, Type::Bool, setNodeFlag<&ir::Node::isMarker>},
}};

/// Returns null after a warning.
const Pragma* findPragma(std::string_view name, Span span, const Symbol& target, Diagnostics& diagnostics) {
    const auto* pragma = std::ranges::find(kPragmas, name, &Pragma::name);
    if (pragma == kPragmas.end()) {
        SpellingHint spelling(name);
        for (const Pragma& known : kPragmas)
            spelling.consider(known.name);
        spelling.addTo(diagnostics.warning(span, "unknown pragma '{}'", name));
        return nullptr;
    }
    if (pragma->target != target.kind) {
        diagnostics.warning(span, "the pragma '{}' is unknown on {}", name, target.title())
            .hint("it applies to {}", describe(pragma->target));
        return nullptr;
    }
    return pragma;
}

} // namespace

std::span<const Pragma> pragmas() { return kPragmas; }

void resolvePragma(Context& context, Step& step, const syntax::Pragma& form) {
    const auto [prefix, name] = splitPath(form.name);
    const Symbol* target = prefix ? context.symbols.find(prefix, *step.scopes) : &step.scopes->owner();
    const Pragma* pragma = target ? findPragma(name, form.name.span, *target, context.diagnostics) : nullptr;
    if (!pragma)
        return;

    const bool* flag = std::get_if<bool>(&form.value);
    const float* number = std::get_if<float>(&form.value);
    const bool wantsFlag = pragma->type == Type::Bool;
    if (wantsFlag ? !flag : !number || (pragma->accepts && !pragma->accepts(*number))) {
        context.diagnostics.error(form.valueSpan, "the pragma '{}' takes {}", name, pragma->values());
        return;
    }
    step.need(*target);
    step.effect = [&context, pragma, target, value = wantsFlag ? static_cast<float>(*flag) : *number] {
        for (u32 offset = 0; offset < target->count; ++offset)
            pragma->apply(context, target->index + offset, value);
    };
}

} // namespace woglac::check
