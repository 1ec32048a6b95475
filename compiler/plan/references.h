#pragma once

#include "compiler/plan/plan.h"

/// Which kernels and fields each part of a plan names. `visit` takes a `KernelId` and a `FieldId`, and may change them
/// if the part is not constant.
namespace woglac::ir {

template <class Part, class Plain>
concept MaybeConst = std::same_as<std::remove_const_t<Part>, Plain>;

void visitIfSet(auto& id, auto& visit) {
    if (id)
        visit(*id);
}

void forEachReference(MaybeConst<Output> auto& output, auto&& visit) {
    visit(output.field);
    for (auto& spawn : output.spawns)
        visit(spawn);
}

void forEachReference(MaybeConst<Field> auto& field, auto&& visit) {
    if (auto* computed = std::get_if<Computed>(&field.source)) {
        visit(computed->kernel);
        visitIfSet(computed->bounds, visit);
    } else if (auto* discs = std::get_if<Discs>(&field.source)) {
        visit(discs->settings);
        visitIfSet(discs->radii, visit);
    } else if (auto* extreme = std::get_if<Extreme>(&field.source)) {
        visit(extreme->of);
    } else if (auto* map = std::get_if<BiomeMap>(&field.source)) {
        visit(map->conditions);
    } else if (auto* spawn = std::get_if<Spawn>(&field.source)) {
        visit(spawn->settings);
        visit(spawn->sites);
        if (spawn->heights)
            visit(spawn->heights->rules);
    } else if (auto* areas = std::get_if<Areas>(&field.source)) {
        visit(areas->layout);
    } else if (auto* search = std::get_if<HeightSearch>(&field.source)) {
        visit(search->test.field);
        visit(search->ends);
    } else if (auto* steps = std::get_if<Steps>(&field.source)) {
        visit(steps->test.field);
    }
}

void forEachReference(MaybeConst<FrameCode> auto& frame, auto&& visit) {
    for (auto& declaration : frame.declarations)
        visitIfSet(declaration.kernel, visit);
    visitIfSet(frame.settingsKernel, visit);
    visitIfSet(frame.conditionsKernel, visit);
}

void forEachReference(MaybeConst<RuleCode> auto& rule, auto&& visit) {
    forEachReference(rule.frame, visit);
    for (auto& expansion : rule.expansions)
        forEachReference(expansion.frame, visit);
}

void forEachLayoutReference(MaybeConst<ComponentCode> auto& component, auto&& visit) {
    forEachReference(component.frame, visit);
    for (auto& node : component.nodes)
        visitIfSet(node.entryKernel, visit);
    visitIfSet(component.nodesKernel, visit);
    visitIfSet(component.areasKernel, visit);
}

void forEachReference(MaybeConst<ComponentCode> auto& component, auto&& visit) {
    forEachLayoutReference(component, visit);
    for (auto& block : component.blocks)
        visitIfSet(block.field, visit);
    visitIfSet(component.markersKernel, visit);
    visitIfSet(component.blocksKernel, visit);
}

void forEachReference(MaybeConst<Instruction> auto& instruction, auto&& visit) {
    if (auto* field = std::get_if<FieldId>(&instruction.attribute))
        visit(*field);
    else if (auto* channel = std::get_if<ChannelRef>(&instruction.attribute))
        visit(channel->field);
}

} // namespace woglac::ir
