#include "compiler/passes/rewriter.h"

namespace woglac::passes {

using namespace ir;

Term Rewriter::rebuild(Term value) const {
    std::vector<Term> args(value.node().args.size());
    bool isSame = true;
    for (std::size_t i = 0; i < args.size(); ++i) {
        const Term arg = value.arg(i);
        args[i] = arg.isConstant() ? arg : done_.at(arg.id());
        isSame = isSame && args[i].sameAs(arg);
    }
    return isSame ? value : make(value.graph(), value.node(), args);
}

void passLabelsOn(Labels* labels, Term value, Term result) {
    if (labels == nullptr || result.isConstant() || !labels->contains(value.id()))
        return;
    const std::set<u32> own = labels->at(value.id());
    (*labels)[result.id()].insert(own.begin(), own.end());
}

Term Rewriter::operator()(Term root) {
    if (root.isConstant())
        return root;
    struct Step {
        Term value;
        bool hasOperands = false;
    };
    std::vector<Step> pending{{root}};
    while (!pending.empty()) {
        const auto [value, hasOperands] = pending.back();
        pending.pop_back();
        if (value.isConstant() || done_.contains(value.id()))
            continue;
        if (hasOperands) {
            const Term result = rules_.finish ? rules_.finish(value, rebuild(value)) : rebuild(value);
            passLabelsOn(rules_.labels, value, result);
            done_.emplace(value.id(), result);
        } else if (const std::optional<Term> replacement = rules_.replace ? rules_.replace(value) : std::nullopt) {
            done_.emplace(value.id(), *replacement);
        } else {
            pending.push_back({value, true});
            for (std::size_t i = value.node().args.size(); i-- > 0;)
                pending.push_back({value.arg(i)});
        }
    }
    return done_.at(root.id());
}

std::vector<Term> Rewriter::operator()(std::span<const Term> roots) {
    std::vector<Term> results;
    results.reserve(roots.size());
    for (const Term& root : roots)
        results.push_back((*this)(root));
    return results;
}

} // namespace woglac::passes
