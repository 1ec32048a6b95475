#include "compiler/passes/print_draft.h"

#include "compiler/passes/field_graph.h"
#include "compiler/plan/print.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace woglac::passes {
namespace {

std::string definitionText(Draft& draft, KernelId kernel) {
    Graph& graph = draft.graph;
    const std::vector<ValueId> roots = idsIn(graph, draft.definitions[kernel].values);
    std::unordered_map<ValueId, std::string> names;
    const auto namesOf = [&](std::span<const ValueId> ids) {
        std::vector<std::string> list;
        for (ValueId id : ids)
            list.push_back(names.at(id));
        return list;
    };

    std::string text = headingOf(draft.definitions[kernel].name, draft.definitions[kernel].shape);
    std::size_t results = 0;
    for (ValueId id : graph.reachable(roots)) {
        const GraphNode& node = graph[id];
        if (node.op == Op::Const) {
            names[id] = literalText(node.kind, node.as<Literal>().bits);
        } else {
            names[id] = fmt::format("%{}", results++);
            text += fmt::format("  {}\n", operationText(node, names[id], namesOf(node.args)));
        }
    }
    return text + fmt::format("  give {}\n", fmt::join(namesOf(roots), ", "));
}

} // namespace

std::string toString(Draft& draft) {
    const FieldGraph graph(draft);
    std::string text;
    for (FieldId field : graph.liveFields())
        text += toString(field, draft.plan.fields[field]);
    for (KernelId kernel : graph.liveKernels())
        text += "\n" + definitionText(draft, kernel);
    return text;
}

} // namespace woglac::passes
