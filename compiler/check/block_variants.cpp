#include "compiler/check/passes.h"
#include "compiler/ir/walks.h"
#include "compiler/support/block_states.h"

#include <utility>

namespace woglac::check {
namespace {

using Uids = std::set<u32>;
using Turns = std::set<Matrix>;

/// The turns in which each component may be placed, by the structures of some entry rules.
std::map<u32, Turns> turnsOfComponents(const ir::Program& program, std::span<const u32> entryRules) {
    struct Opening {
        u32 rule;
        Matrix turn;
        std::optional<Orientation> joint;

        auto operator<=>(const Opening&) const = default;
    };
    std::set<Opening> seen;
    std::vector<Opening> pending;
    const auto open = [&](const Opening& opening) {
        if (seen.insert(opening).second)
            pending.push_back(opening);
    };
    std::map<u32, Turns> turns;
    const auto place = [&](u32 component, const Matrix& turn) {
        if (turns[component].insert(turn).second)
            for (u32 index : program.components[component].nodes)
                if (const ir::Node& node = program.nodes[index]; node.rule)
                    open({*node.rule, turn, node.orientation});
    };
    const auto enter = [&](const Opening& from, const ir::Node& node) {
        if (!from.joint || !node.orientation)
            return place(node.component, from.turn);
        Orientation entrance = *node.orientation;
        for (int left = node.allowRotation ? 4 : 1; left > 0; --left, entrance = turned(entrance))
            for (const bool isMirrored : {false, program.components[node.component].allowMirroring})
                place(node.component, from.turn * turnAt(*from.joint, entrance, isMirrored));
    };

    for (u32 rule : entryRules)
        open({rule, kIdentity});
    while (!pending.empty()) {
        const Opening from = pending.back();
        pending.pop_back();
        for (const ir::Expansion& expansion : program.rules[from.rule].expansions) {
            if (expansion.kind == ir::ExpansionKind::Rule)
                open({expansion.target, from.turn, from.joint});
            for (u32 node : expansion.entries)
                enter(from, program.nodes[node]);
        }
    }
    return turns;
}

/// Follows blocks from their literals to where they are painted or lose their states.
class BlockFlow {
public:
    explicit BlockFlow(Context& context) : context_(context), program_(context.program), sources_(program_) {}

    void run() {
        const std::size_t written = program_.blockUids.size();
        // A param is followed to its values in all structures, so a spawn may seem to paint what it has painted itself.
        for (hasGrown_ = true; std::exchange(hasGrown_, false);) {
            for (ExprId id = 0; id < program_.exprs.size(); ++id) {
                const ir::Expr& expr = program_.exprs[id];
                if (isMaker(expr))
                    signatureOf(expr).spawns ? paint(id) : strip(id);
            }
        }
        findUidsThatShow(written);
    }

private:
    /// Whether it gives other blocks than it is given.
    static bool isMaker(const ir::Expr& expr) {
        return expr.kind == ir::ExprKind::Call && (signatureOf(expr).spawns || signatureOf(expr).name == "base");
    }

    Uids uidsOf(std::vector<ExprId> pending) {
        Uids uids;
        sources_.walk(pending, [&](ExprId id, const ir::Expr& expr) {
            if (expr.type == Type::Block && expr.kind == ir::ExprKind::Literal)
                uids.insert(expr.index);
            if (isMaker(expr))
                uids.insert(made_[id].begin(), made_[id].end());
            return expr.type == Type::Block && !isMaker(expr);
        });
        return uids;
    }

    void add(ExprId maker, u32 uid) { hasGrown_ |= made_[maker].insert(uid).second; }

    void strip(ExprId call) {
        for (u32 uid : uidsOf(program_.exprs[call].args)) {
            const std::string text = program_.blockUids[uid].uid;
            const u32 base = context_.uidIndex(withoutStates(text), program_.spans[call]);
            if (base != uid)
                program_.blockUids[uid].base = base;
            add(call, base);
        }
    }

    void paint(ExprId spawn) {
        const std::vector<u32> entryRules = sources_.referentsOf(program_.exprs[spawn].args[0]);
        for (const auto& [component, turns] : turnsOfComponents(program_, entryRules))
            for (ir::BlockStatement& statement : program_.components[component].blocks)
                for (u32 uid : uidsOf({statement.value}))
                    for (const Matrix& turn : turns)
                        add(spawn, turnedIn(statement, uid, turn));
    }

    u32 turnedIn(ir::BlockStatement& statement, u32 uid, const Matrix& turn) {
        const u32 other = context_.uidIndex(turnedUid(program_.blockUids[uid].uid, turn), statement.span);
        if (other != uid) {
            program_.blockUids[uid].turned[numberOf(turn)] = other;
            statement.hasStatesToTurn = true;
        }
        return other;
    }

    /// What `base` gives needs no ID as long as it is only compared.
    void findUidsThatShow(std::size_t written) {
        std::vector<ExprId> shown;
        shown.reserve(program_.variables.size());
        for (const ir::Variable& variable : program_.variables)
            shown.push_back(variable.value);
        for (ExprId id = 0; id < program_.exprs.size(); ++id)
            if (stdlib::isSpawn(program_.exprs[id]))
                shown.push_back(id);
        const Uids uids = uidsOf(std::move(shown));
        for (u32 uid = written; uid < program_.blockUids.size(); ++uid)
            program_.blockUids[uid].needsId = uids.contains(uid);
    }

    Context& context_;
    ir::Program& program_;
    const ir::ValueSources sources_;
    std::map<ExprId, Uids> made_;
    bool hasGrown_ = false;
};

} // namespace

void addBlockVariants(Context& context) {
    if (std::ranges::any_of(context.program.blockUids, hasStates, &ir::BlockUid::uid))
        BlockFlow(context).run();
}

} // namespace woglac::check
