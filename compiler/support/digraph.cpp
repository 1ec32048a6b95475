#include "compiler/support/digraph.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

namespace woglac {

std::span<const u32> Digraph::successors(u32 vertex) const {
    return {edges_.data() + starts_[vertex],
            edges_.data() + (vertex + 1 < size() ? starts_[vertex + 1] : edges_.size())};
}

// Tarjan's algorithm.
Digraph::Components Digraph::components() const {
    constexpr u32 kUnseen = 0;
    constexpr u32 kFinished = ~u32{0};
    struct Visit {
        u32 vertex;
        u32 depth; ///< Its place in `unfinished`, from 1.
        std::span<const u32> rest;
    };

    Components result;
    std::vector<u32> low(size(), kUnseen); // The lowest place in `unfinished` that a vertex is known to reach.
    std::vector<u32> unfinished;
    std::vector<Visit> path;
    const auto enter = [&](u32 vertex) {
        unfinished.push_back(vertex);
        low[vertex] = unfinished.size();
        path.push_back({vertex, low[vertex], successors(vertex)});
    };
    const auto finish = [&](const Visit& root) {
        std::span members = std::span(unfinished).subspan(root.depth - 1);
        for (u32 member : members) {
            low[member] = kFinished;
            result.order.push_back(member);
        }
        if (members.size() > 1 || std::ranges::count(successors(root.vertex), root.vertex) > 0)
            std::ranges::sort(result.knots.emplace_back(members.begin(), members.end()));
        unfinished.resize(root.depth - 1);
    };

    for (u32 start = 0; start < size(); ++start) {
        if (low[start] == kUnseen)
            enter(start);
        while (!path.empty()) {
            Visit& visit = path.back();
            if (visit.rest.empty()) {
                if (low[visit.vertex] == visit.depth)
                    finish(visit);
                path.pop_back();
            } else if (const u32 next = visit.rest.front(); low[next] == kUnseen) {
                enter(next);
            } else {
                low[visit.vertex] = std::min(low[visit.vertex], low[next]);
                visit.rest = visit.rest.subspan(1);
            }
        }
    }
    return result;
}

std::vector<u32> Digraph::cycleThrough(u32 start, std::span<const u32> knot) const {
    std::unordered_map<u32, u32> cameFrom;
    std::vector<u32> queue{start};
    for (std::size_t head = 0; !cameFrom.contains(start); ++head)
        for (u32 next : successors(queue[head]))
            if (std::ranges::binary_search(knot, next) && cameFrom.try_emplace(next, queue[head]).second)
                queue.push_back(next);

    std::vector<u32> cycle{cameFrom[start]};
    while (cycle.back() != start)
        cycle.push_back(cameFrom[cycle.back()]);
    std::ranges::reverse(cycle);
    return cycle;
}

std::string describeWay(std::vector<std::string> names) {
    constexpr std::size_t kShownAtEachEnd = 6;
    if (names.size() > 2 * kShownAtEachEnd + 1) {
        const std::string gap = fmt::format("({} more)", names.size() - 2 * kShownAtEachEnd);
        names.insert(names.erase(names.begin() + kShownAtEachEnd, names.end() - kShownAtEachEnd), gap);
    }
    return fmt::to_string(fmt::join(names, " -> "));
}

std::string describeCycle(std::vector<std::string> names) {
    names.push_back(names.front());
    return describeWay(std::move(names));
}

} // namespace woglac
