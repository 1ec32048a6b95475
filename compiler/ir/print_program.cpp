#include "compiler/ir/print_program.h"

#include <fmt/format.h>

#include <bit>

namespace woglac::ir {
namespace {

std::string_view flag(bool isSet, std::string_view text) { return isSet ? text : ""; }

class Printer {
public:
    Printer(const Program& program, std::span<const Signature> signatures)
        : program_(program), signatures_(signatures) {}

    std::string print() {
        if (program_.edition != 1)
            line("pragma edition = {}", program_.edition);
        for (ExprId id = 0; id < program_.exprs.size(); ++id)
            if (const Expr& expr = program_.exprs[id]; expr.kind == ExprKind::Call)
                line("%{}: {} = {}({})", id, traits(id), signatures_[expr.index].name,
                     list(expr.args, &Printer::operand));
        for (const Variable& variable : program_.variables)
            line("{} {}: {} = {}",
                 variable.isInput    ? "input"
                 : variable.isGlobal ? "global"
                                     : "local",
                 variable.path, traits(variable.value), operand(variable.value));
        for (const Export& entry : program_.exports)
            line("export {}", entry.name);
        printBiomes();
        if (program_.seedStructures)
            line("pragma seedStructures");
        for (const Rule& rule : program_.rules)
            print(rule);
        for (const Component& component : program_.components)
            print(component);
        return std::move(out_);
    }

private:
    void printBiomes() {
        if (!program_.biomes.empty())
            line("pragma biomeGridSize = {}", program_.biomeGridSize);
        for (const BiomeParam& param : program_.biomeParams)
            line("biome param {} ?= {}", param.path, operand(param.defaultValue));
        for (std::size_t index = 0; index < program_.biomes.size(); ++index) {
            const Biome& biome = program_.biomes[index];
            line("biome {}{}{}", biome.path, flag(biome.set != 0, " in "), program_.biomeSets[biome.set].path);
            for (const auto& [value, fit] : biome.conditions)
                line("  condition {} = {}{} +- {}", operand(value), fit.low,
                     fit.low == fit.high ? "" : fmt::format(" .. {}", fit.high), fit.deviation);
            for (ExprId need : biome.needs)
                line("  condition {}", operand(need));
            for (const BiomeParam& param : program_.biomeParams)
                if (param.values[index])
                    line("  param {} = {}", param.path, operand(*param.values[index]));
        }
    }

    void print(const FrameBody& body, std::string_view indent) {
        for (const auto& [param, value, span] : body.declarations)
            line("{}param {} {}{}", indent, woglac::nameOf(program_.params[param].type), program_.params[param].name,
                 value ? " ?= " + operand(*value) : "");
        for (const ParamSetting& setting : body.settings)
            line("{}param {} = {}", indent, program_.params[setting.param].name, operand(setting.value));
        for (const Condition& condition : body.conditions)
            line("{}condition {}", indent, operand(condition.value));
    }

    void print(const Rule& rule) {
        line("rule {}", rule.body.path);
        if (rule.depthFirstProbability != 1)
            line("  pragma depthFirstProbability = {}", rule.depthFirstProbability);
        print(rule.body, "  ");
        for (const Expansion& expansion : rule.expansions) {
            line("  -> {} !{} :{}", destination(expansion), expansion.priority, expansion.ratio);
            print(expansion.body, "    ");
        }
    }

    std::string destination(const Expansion& expansion) const {
        if (expansion.kind == ExpansionKind::Component)
            return fmt::format("{}::[{}]", program_.components[expansion.target].body.path,
                               list(expansion.entries, &Printer::nodeName));
        return expansion.kind == ExpansionKind::Rule ? program_.rules[expansion.target].body.path : "void";
    }

    void print(const Component& component) {
        line("component {}{}", component.body.path, flag(component.allowMirroring, " allowMirroring"));
        if (component.minCount > 0)
            line("  pragma minCount = {}", component.minCount);
        if (component.maxCount)
            line("  pragma maxCount = {}", *component.maxCount);
        print(component.body, "  ");
        for (u32 index : component.nodes) {
            const Node& node = program_.nodes[index];
            const std::optional<Orientation>& turn = node.orientation;
            line("  node {} at {}{}{}{}{}{}{}{}", nodeName(index), operand(node.position),
                 turn ? fmt::format(" ({} {})", kSideNames[static_cast<int>(turn->facing)],
                                    kSideNames[static_cast<int>(turn->up)])
                      : "",
                 flag(node.allowRotation, " allowRotation"), flag(!node.adjacent, " !adjacent"),
                 flag(node.horizontalEdge, " horizontalEdge"), flag(node.verticalEdge, " verticalEdge"),
                 flag(node.isMarker, " marker"), node.rule ? " -> " + program_.rules[*node.rule].body.path : "");
        }
        for (const Area& area : component.areas)
            line("  area {} ({}{}{}){}{}", list(area.corners, &Printer::operand), flag(area.mayOverlap, "#"),
                 flag(area.mustOverlap, "!"), flag(area.isVirtual, "?"), flag(area.name != 0, " "),
                 program_.areaNames[area.name]);
        for (const BlockStatement& block : component.blocks)
            line("  block {} = {}",
                 block.voxels ? fmt::format("{} voxels", block.voxels->size()) : list(block.corners, &Printer::operand),
                 operand(block.value));
    }

    std::string traits(ExprId id) const {
        const Expr& expr = program_.exprs[id];
        return fmt::format("{} {}{}", woglac::nameOf(expr.type), woglac::nameOf(expr.dim),
                           flag(expr.usesFrame, " frame"));
    }

    std::string operand(ExprId id) const {
        const Expr& expr = program_.exprs[id];
        switch (expr.kind) {
        case ExprKind::Variable: return program_.variables[expr.index].path;
        case ExprKind::Param: return "param " + program_.params[expr.index].name;
        case ExprKind::BiomeParam: return "biome param " + program_.biomeParams[expr.index].path;
        case ExprKind::Call: return fmt::format("%{}", id);
        case ExprKind::Literal: break;
        }
        switch (expr.type) {
        case Type::Bool: return fmt::to_string(expr.index != 0);
        case Type::Block: return program_.blockUids[expr.index].uid;
        case Type::Rule: return program_.rules[expr.index].body.path;
        case Type::ComponentNode: return nodeName(expr.index);
        default: return fmt::to_string(std::bit_cast<float>(expr.index));
        }
    }

    std::string nodeName(u32 index) const {
        return program_.nodes[index].path.empty() ? fmt::format("#{}", index) : program_.nodes[index].path;
    }

    std::string list(std::span<const u32> items, std::string (Printer::*name)(u32) const) const {
        std::string text;
        for (u32 item : items)
            text += (text.empty() ? "" : ", ") + (this->*name)(item);
        return text;
    }

    template <class... Args>
    void line(fmt::format_string<Args...> format, Args&&... args) {
        fmt::format_to(std::back_inserter(out_), format, std::forward<Args>(args)...);
        out_ += '\n';
    }

    const Program& program_;
    std::span<const Signature> signatures_;
    std::string out_;
};

} // namespace

std::string toString(const Program& program, std::span<const Signature> signatures) {
    return Printer(program, signatures).print();
}

} // namespace woglac::ir
