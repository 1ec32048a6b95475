#include "compiler/check/known_values.h"

#include "compiler/check/passes.h"
#include "compiler/support/limits.h"
#include "stdlib/fold.h"

#include <fmt/format.h>

#include <cmath>
#include <set>

namespace woglac::check {
namespace {

using Numbers = std::array<float, 3>;

bool isWhole(float value) { return value == std::floor(value); }

bool hasLimit(const ir::Parameter& parameter) {
    return parameter.role == ir::Role::Scale || parameter.role == ir::Role::MaxRadius || parameter.demand;
}

std::string wordingOfDemand(const ir::Parameter& parameter) {
    return fmt::format("must be {}{}", parameter.role == ir::Role::Constant ? "a constant " : "a ",
                       parameter.demand->wording);
}

/// How a value passes its limit, or nothing.
std::string faultOf(const ir::Parameter& parameter, float value) {
    const ir::Role role = parameter.role;
    if (role == ir::Role::Scale && value < 1)
        return fmt::format("is {}, but a scale counts chunks and must be at least 1", value);
    if (role == ir::Role::MaxRadius && value >= kMaxSpawnRadius + 1)
        return fmt::format("is {}, more than the limit of {} chunks", value, kMaxSpawnRadius);
    if (parameter.demand && !parameter.demand->accepts(value))
        return wordingOfDemand(parameter);
    return {};
}

/// What a value should be and is not, or nothing.
std::string unmetDemand(const ir::StatedValues& stated, float value) {
    if (!stated.choices.empty() && std::ranges::count(stated.choices, value) == 0)
        return fmt::format("one of {}", fmt::join(stated.choices, ", "));
    if (std::isnan(value))
        return "a number";
    if (stated.isWhole && !isWhole(value))
        return "a whole number";
    if (value < stated.lowest)
        return fmt::format("at least {}", stated.lowest);
    if (value > stated.highest)
        return fmt::format("at most {}", stated.highest);
    return {};
}

/// Words what is wrong with known values.
class Reporter {
public:
    Reporter(const ir::Program& program, Diagnostics& diagnostics) : program_(program), diagnostics_(diagnostics) {}

    void refuse(const KnownValues::Argument& argument, std::string_view fault) {
        if (claim(argument, Severity::Error))
            diagnostics_.error(argument.span, "{} {}", titleOf(argument), fault);
    }

    void checkArgument(const KnownValues::Argument& argument, const Numbers& value, bool warnsOfUnstated) {
        const ir::Parameter& parameter = parameterOf(argument);
        if (const std::string fault = faultOf(parameter, value[0]); !fault.empty())
            return refuse(argument, fault);
        if (!warnsOfUnstated || !parameter.stated)
            return;
        for (const float number : std::span(value).first(componentCount(parameter.type))) {
            const std::string demand = unmetDemand(*parameter.stated, number);
            if (!demand.empty() && claim(argument, Severity::Warning))
                diagnostics_
                    .warning(argument.span, "{} {} {}, {} should be {}", titleOf(argument),
                             parameter.type == Type::Float ? "is" : "holds", std::isnan(number) ? NAN : number,
                             parameter.type == Type::Float ? "but" : "which", demand)
                    .hint("{}", parameter.stated->otherwise);
        }
    }

    void checkBlockStatement(Span span, const Numbers& from, const Numbers& to) {
        const auto side = [&](int axis) {
            return std::abs(static_cast<double>(toInt32(to[axis])) - toInt32(from[axis])) + 1;
        };
        if (side(0) * side(1) * side(2) > kMaxBlocksPerStatement)
            diagnostics_.error(span, "this statement covers {} x {} x {} blocks, more than the limit of 2^28 ({})",
                               side(0), side(1), side(2), kMaxBlocksPerStatement);
    }

private:
    const ir::Parameter& parameterOf(const KnownValues::Argument& argument) const {
        return signatureOf(program_.exprs[argument.call]).parameter(argument.index);
    }

    std::string titleOf(const KnownValues::Argument& argument) const {
        return fmt::format("the argument '{}' of {}", parameterOf(argument).name,
                           signatureOf(program_.exprs[argument.call]).name);
    }

    /// A function may repeat one faulty argument in many calls, all inlined at one place. Only the first gets a
    /// message.
    bool claim(const KnownValues::Argument& argument, Severity severity) {
        const Span span = argument.span;
        return reported_.emplace(span.file, span.line, span.column, parameterOf(argument).name, severity).second;
    }

    const ir::Program& program_;
    Diagnostics& diagnostics_;
    std::set<std::tuple<u32, u32, u32, std::string_view, Severity>> reported_;
};

} // namespace

KnownValues findKnownValues(Context& context) {
    const bool warnsOfUnstated = context.lints;
    const ir::Program& program = context.program;
    const auto isKnown = [&](ExprId id) { return id != kNoExpr && context.isKnown[id]; };
    KnownValues values{.warnsOfUnstated = warnsOfUnstated};
    Reporter reporter(program, context.diagnostics);
    for (const auto& [id, span] : context.callSites) {
        const ir::Expr& call = program.exprs[id];
        std::vector<std::size_t> known;
        for (std::size_t index = 0; index < call.args.size(); ++index) {
            const ir::Parameter& parameter = signatureOf(call).parameter(index);
            const bool matters = hasLimit(parameter) || (warnsOfUnstated && parameter.stated);
            if (matters && isKnown(call.args[index]))
                values.arguments.push_back({id, index, span});
            else if (parameter.role == ir::Role::Constant)
                reporter.refuse({id, index, span}, wordingOfDemand(parameter));
            if (signatureOf(call).objection && parameter.type == Type::Float && isKnown(call.args[index]))
                known.push_back(index);
        }
        if (signatureOf(call).objection)
            values.calls.push_back({id, std::move(known), span});
    }
    for (const ir::Component& component : program.components)
        for (const ir::BlockStatement& block : component.blocks)
            if (!block.voxels && block.corners[0] != block.corners[1] && std::ranges::all_of(block.corners, isKnown))
                values.blockStatements.push_back({block.corners, block.span});
    return values;
}

KnownValues judge(const KnownValues& values, const ir::Program& program, std::span<const u16> blockIds,
                  Diagnostics& diagnostics) {
    stdlib::Folder folder(program, blockIds);
    Reporter reporter(program, diagnostics);
    KnownValues undecided{.warnsOfUnstated = values.warnsOfUnstated};
    for (const KnownValues::Argument& argument : values.arguments) {
        if (const std::optional<Numbers> value = folder.numbers(program.exprs[argument.call].args[argument.index]))
            reporter.checkArgument(argument, *value, values.warnsOfUnstated);
        else
            undecided.arguments.push_back(argument);
    }
    for (const KnownValues::Call& use : values.calls) {
        const ir::Expr& call = program.exprs[use.call];
        std::vector<std::optional<float>> args(call.args.size());
        for (const std::size_t index : use.known)
            if (const std::optional<Numbers> value = folder.numbers(call.args[index]))
                args[index] = value->front();
        if (const std::string objection = signatureOf(call).objection(args); !objection.empty())
            diagnostics.error(use.span, "this {} {}", signatureOf(call).name, objection);
        else if (std::ranges::any_of(use.known, [&](std::size_t index) { return !args[index]; }))
            undecided.calls.push_back(use);
    }
    for (const KnownValues::Corners& statement : values.blockStatements) {
        const std::optional<Numbers> from = folder.numbers(statement.corners[0]);
        const std::optional<Numbers> to = folder.numbers(statement.corners[1]);
        if (from && to)
            reporter.checkBlockStatement(statement.span, *from, *to);
        else
            undecided.blockStatements.push_back(statement);
    }
    return undecided;
}

} // namespace woglac::check
