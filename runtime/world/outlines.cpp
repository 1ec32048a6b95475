#include "runtime/world/outlines.h"

#include "runtime/world/sampling.h"

namespace woglac {

Outliner::Outliner(engine::Worker& worker, ir::FieldId spawn)
    : worker_(worker), spawn_(worker.engine().plan().fields[spawn]), search_(worker.engine().plan(), worker) {
    worker.runErrand([&] { spawning_ = engine::spawningOf(worker, spawn_); });
}

std::vector<Outline> Outliner::startingIn(Int3 column) {
    std::vector<Outline> outlines;
    if (radius() < 0)
        return outlines;
    const auto grow = [&] {
        structures::Grove grove;
        for (const auto& [rule, origin] : engine::sitesIn(worker_, spawn_, column)) {
            try {
                if (grove.grow(search_, spawning_, rule, origin))
                    outlines.push_back(outlineOfLast(rule, origin));
            } catch (const structures::Failure& failure) {
                worker_.engine().warnings().add(rule, origin, failure);
            }
        }
    };
    worker_.runErrand(std::ref(grow));
    return outlines;
}

Outline Outliner::outlineOfLast(u32 rule, Int3 origin) {
    const ir::Structures& code = search_.plan().structures;
    Outline outline{&code.rules[rule], origin};
    for (const auto& [id, frame] : search_.pieces()) {
        const ir::ComponentCode& component = code.components[id];
        Box bounds = Box::empty();
        const u32* words = component.blocksKernel ? worker_.evaluate(*component.blocksKernel, *frame) : nullptr;
        for (std::size_t i = 0; i < component.blocks.size(); ++i)
            if (const ir::BlockStatementCode& statement = component.blocks[i];
                !statement.model || !statement.model->cubes.empty())
                bounds = bounds.joined(structures::boxOf(statement, ir::wordsAs<ir::BlockWords>(words, i), *frame));
        outline.pieces.push_back({&component, frame->words.translation, bounds});
        outline.bounds = outline.bounds.joined(bounds);

        words = component.markersKernel ? worker_.evaluate(*component.markersKernel, *frame) : nullptr;
        for (std::size_t i = 0; i < component.markers.size(); ++i) {
            const ir::MarkerCode& marker = component.markers[i];
            outline.markers.push_back(
                {&marker, &component, frame->toWorld(ir::wordsAs<ir::NodeWords>(words, i).position),
                 marker.facing ? std::optional(frame->words.rows * *marker.facing) : std::nullopt});
        }
    }
    return outline;
}

void forEachOutline(engine::Worker& worker, const ir::Output& output, const Box& area,
                    const std::function<void(const Outline&)>& visit) {
    const ChunkGrid grid({{area.low[0], area.low[1], 0}, {area.high[0], area.high[1], 0}});
    for (ir::FieldId spawn : output.spawns) {
        Outliner outliner(worker, spawn);
        for (std::size_t column = 0; column < grid.columnCount(); ++column)
            for (const Outline& outline : outliner.startingIn(grid.origin(column, 0)))
                if (const Box start{outline.origin, outline.origin};
                    area.meetsAlong(0, start) && area.meetsAlong(1, start))
                    visit(outline);
    }
}

} // namespace woglac
