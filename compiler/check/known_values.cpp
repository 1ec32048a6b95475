#include "compiler/check/passes.h"
#include "compiler/support/limits.h"
#include "stdlib/fold.h"

#include <cmath>
#include <set>

namespace woglac::check {
namespace {

/// What is wrong with an argument, or nothing. `value` is missing unless constants decide it.
std::string faultOf(ir::Role role, std::optional<float> value) {
    if (role == ir::Role::Scale && value && *value < 1)
        return fmt::format("is {}, but a scale counts chunks and must be at least 1", *value);
    if (role == ir::Role::MaxRadius && value && *value >= kMaxSpawnRadius + 1)
        return fmt::format("is {}, more than the limit of {} chunks", *value, kMaxSpawnRadius);
    if (role == ir::Role::Octaves && !(value && *value >= 1 && *value <= kMaxOctaves && *value == std::floor(*value)))
        return fmt::format("must be a constant whole number from 1 to {}", kMaxOctaves);
    return {};
}

} // namespace

void checkKnownValues(Context& context) {
    const ir::Program& program = context.program;
    stdlib::Folder folder(program);
    const auto fold = [&](ExprId id) {
        return id != kNoExpr && context.isKnown[id] ? folder.numbers(id) : std::nullopt;
    };

    // A function may repeat one faulty argument in many calls, all inlined at one place.
    std::set<std::tuple<u32, u32, u32, ir::Role>> reported;
    for (const auto& [id, span] : context.callSites) {
        const ir::Expr& call = program.exprs[id];
        const ir::Signature& signature = signatureOf(call);
        for (std::size_t i = 0; i < call.args.size(); ++i) {
            const auto& [type, name, role] = signature.parameters[i];
            if (role != ir::Role::Scale && role != ir::Role::MaxRadius && role != ir::Role::Octaves)
                continue;
            const auto value = fold(call.args[i]);
            const std::string fault = faultOf(role, value ? std::optional((*value)[0]) : std::nullopt);
            if (!fault.empty() && reported.emplace(span.file, span.line, span.column, role).second)
                context.diagnostics.error(span, "the argument '{}' of {} {}", name, signature.name, fault);
        }
    }

    for (const ir::Component& component : program.components) {
        for (const ir::BlockStatement& block : component.blocks) {
            if (block.voxels || block.corners[0] == block.corners[1])
                continue;
            const auto from = fold(block.corners[0]);
            const auto to = from ? fold(block.corners[1]) : std::nullopt;
            if (!to)
                continue;
            const auto side = [&](int axis) {
                return std::abs(static_cast<double>(toInt32((*to)[axis])) - toInt32((*from)[axis])) + 1;
            };
            if (side(0) * side(1) * side(2) > kMaxBlocksPerStatement)
                context.diagnostics.error(block.span,
                                          "this statement covers {} x {} x {} blocks, more than the limit "
                                          "of 2^28 ({})",
                                          side(0), side(1), side(2), kMaxBlocksPerStatement);
        }
    }
}

} // namespace woglac::check
