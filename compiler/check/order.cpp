#include "compiler/check/passes.h"
#include "compiler/support/digraph.h"

#include <set>

namespace woglac::check {
namespace {

/// Each expansion has its own list of the nodes at which it may enter.
constexpr std::size_t kMaxEntries = std::size_t{1} << 24;

/// Returns the steps that take effect, in that order. The others wait on a cycle.
std::vector<u32> orderOfEffect(const std::deque<Step>& steps) {
    std::vector<u32> order;
    std::vector<bool> isReady(steps.size());
    std::vector<u32> lacks(steps.size());
    std::vector<std::vector<u32>> waiters(steps.size());
    std::vector<u32> becomingReady;

    // A function is only shorthand for its body, so where it is written must not hold up its callers.
    std::vector<u32> arrivals;
    for (bool takesFunctions : {true, false})
        for (u32 step = 0; step < steps.size(); ++step)
            if (std::holds_alternative<syntax::Function>(steps[step].statement->form) == takesFunctions)
                arrivals.push_back(step);

    for (u32 step : arrivals) {
        for (u32 need : steps[step].needs) {
            if (!isReady[need]) {
                ++lacks[step];
                waiters[need].push_back(step);
            }
        }
        if (lacks[step] > 0)
            continue;
        order.push_back(step);
        for (becomingReady = {step}; !becomingReady.empty();) {
            const u32 ready = becomingReady.back();
            becomingReady.pop_back();
            isReady[ready] = true;
            // All that lacked only this take effect first. Then each becomes ready in turn, with all that follows.
            const std::size_t before = order.size();
            for (u32 waiter : waiters[ready])
                if (--lacks[waiter] == 0)
                    order.push_back(waiter);
            becomingReady.insert(becomingReady.end(), order.rbegin(), order.rend() - before);
        }
    }
    return order;
}

void reportCycles(Context& context) {
    Digraph graph;
    for (const Step& step : context.steps) {
        graph.addVertex();
        for (u32 need : step.needs)
            graph.addEdge(need);
    }
    for (const std::vector<u32>& knot : graph.components().knots) {
        // Functions that only call each other have been reported as recursion.
        const auto start =
            std::ranges::find_if(knot, [&](u32 step) { return context.steps[step].symbol->kind != Kind::Function; });
        if (start == knot.end())
            continue;
        std::vector<std::string> names;
        for (u32 step : graph.cycleThrough(*start, knot))
            names.push_back(context.steps[step].symbol->path());
        context.diagnostics.error(context.steps[*start].symbol->span, "these definitions form a cycle: {}",
                                  describeCycle(std::move(names)));
    }
}

/// Of several declarations of one param the first counts, and of several settings the last.
void dropRepeatedParams(ir::FrameBody& body) {
    const auto keepFirst = [](auto& entries) {
        std::set<u32> seen;
        std::erase_if(entries, [&](const auto& entry) { return !seen.insert(entry.param).second; });
    };
    keepFirst(body.declarations);
    std::ranges::reverse(body.settings);
    keepFirst(body.settings);
    std::ranges::reverse(body.settings);
}

} // namespace

void takeEffect(Context& context) {
    const std::vector<u32> order = orderOfEffect(context.steps);
    if (order.size() < context.steps.size())
        reportCycles(context);
    for (u32 rank = 0; rank < order.size(); ++rank) {
        Step& step = context.steps[order[rank]];
        step.rank = rank;
        if (step.effect)
            step.effect();
    }

    // An expansion joins its rule whole, now that its body and its group are complete.
    std::size_t entries = 0;
    for (u32 index : order) {
        const Step& step = context.steps[index];
        const auto* form = std::get_if<syntax::Expansion>(&step.statement->form);
        if (!form || !step.target)
            continue;
        ir::Expansion expansion = context.expansions[step.symbol->index];
        if (expansion.kind == ir::ExpansionKind::Component)
            expansion.entries = context.groups[{expansion.target, form->group.text}];
        entries += expansion.entries.size();
        if (entries > kMaxEntries) {
            context.diagnostics.error(step.statement->span,
                                      "more than {} pairs of an expansion and a node that it may enter at",
                                      kMaxEntries);
            break;
        }
        dropRepeatedParams(expansion.body);
        context.program.rules[step.target->index].expansions.push_back(std::move(expansion));
    }
    for (ir::Rule& rule : context.program.rules)
        dropRepeatedParams(rule.body);
    for (ir::Component& component : context.program.components)
        dropRepeatedParams(component.body);
}

} // namespace woglac::check
