#include "compiler/plan/print.h"

#include "compiler/plan/references.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

namespace woglac::ir {
namespace {

constexpr std::array kKindNames{"f32", "i32", "mask", "ptr"};
constexpr std::array kShapeNames{"point", "flat", "solid"};
constexpr std::array kStorageNames{"bit", "half", "word"};
constexpr std::array kBankNames{"frame", "params", "pins"};
constexpr std::array kLevelNames{"once", "along z", "for each patch", "for each band", "for each z"};
constexpr std::array kSourceNames{"computed", "discs",         "extreme", "biome map", "spawn",
                                  "areas",    "height search", "steps",   "pixels",    "param"};

std::string attributeText(const Attribute& attribute) {
    return std::visit(
        Overloaded{
            [](Axis axis) { return fmt::format(" {}", "xyz"[indexOf(axis)]); },
            [](Shape shape) { return fmt::format(" {}", kShapeNames[indexOf(shape)]); },
            [](BankWord at) { return fmt::format(" {}[{}]", kBankNames[indexOf(at.bank)], at.word); },
            [](FieldId field) { return fmt::format(" field{}", indexOf(field)); },
            [](ChannelRef from) { return fmt::format(" field{}.{}", indexOf(from.field), from.channel); },
            [](Array array) { return fmt::format(" {}+{}", kStorageNames[indexOf(array.storage)], array.offset); },
            [](RoutineId routine) { return fmt::format(" {}", infoOf(routine).name); },
            [](LoopId loop) { return fmt::format(" loop{}", indexOf(loop)); },
            [](LoopSlot at) { return fmt::format(" loop{}.{}", indexOf(at.loop), at.slot); },
            [](GivenId given) { return fmt::format(" {}", indexOf(given)); },
            [](Size size) { return fmt::format(" [{}]", size.words); },
            [](auto) { return std::string(); },
        },
        attribute);
}

} // namespace

std::string literalText(Kind kind, u32 bits) {
    if (kind == Kind::F32)
        return fmt::format("{:#}", asFloat(bits));
    return kind == Kind::Mask ? fmt::to_string(bits != 0) : fmt::to_string(static_cast<i32>(bits));
}

std::string operationText(const Operation& operation, std::string_view result, std::span<const std::string> operands) {
    std::string text;
    if (operation.kind != Kind::None)
        text = fmt::format("{}: {} = ", result, kKindNames[indexOf(operation.kind)]);
    else if (operation.op == Op::Loop)
        text = fmt::format("{} = ", result);
    return fmt::format("{}{}{}{}{}", text, infoOf(operation.op).name, attributeText(operation.attribute),
                       operands.empty() ? "" : " ", fmt::join(operands, ", "));
}

std::string headingOf(std::string_view kernelName, Shape shape) {
    return fmt::format("kernel \"{}\" {}\n", kernelName, kShapeNames[indexOf(shape)]);
}

std::string toString(const Kernel& kernel) {
    std::string text = headingOf(kernel.name, kernel.shape);
    if (!kernel.constantOutput.empty())
        text += fmt::format("  output {:#x}\n", fmt::join(kernel.constantOutput, " "));
    IdVector<Register, std::string> names;
    std::optional<Level> level;
    std::size_t indent = 4, results = 0;
    for (const Instruction& at : kernel.code) {
        if (at.op == Op::Const) {
            names.add(literalText(at.kind, at.as<Literal>().bits));
            continue;
        }
        names.add(fmt::format("%{}", results));
        results += at.kind != Kind::None ? 1 : 0;
        if (std::exchange(level, at.level) != at.level)
            text += fmt::format("  {}:\n", kLevelNames[indexOf(at.level)]);

        std::vector<std::string> operands;
        for (Register operand : at.operands())
            operands.push_back(names[operand]);
        indent -= at.op == Op::EndIf || at.op == Op::EndFor ? 2 : 0;
        text += std::string(indent, ' ') + operationText(at, names.back(), operands) + '\n';
        indent += std::holds_alternative<Extent>(at.attribute) ? 2 : 0;
    }
    return text;
}

std::string toString(FieldId id, const Field& field) {
    std::string text =
        fmt::format("field{} \"{}\": {} {}{}{}{}", indexOf(id), field.name, kSourceNames[field.source.index()],
                    kShapeNames[indexOf(field.shape)], field.isPartial() ? ", partial" : "",
                    field.usesFrame ? ", per frame" : "", field.isCoarse ? ", coarse" : "");
    forEachReference(field, Overloaded{[&](FieldId from) { text += fmt::format(", from field{}", indexOf(from)); },
                                       [](KernelId) {}});
    if (field.tileBytes != 0)
        text += fmt::format(", {} bytes", field.tileBytes);
    return text + '\n';
}

std::string toString(const Plan& plan) {
    std::string text;
    for (const Output& output : plan.outputs)
        text += fmt::format("output {} = field{}\n", output.name, indexOf(output.field));
    for (FieldId id : plan.fields.ids())
        text += toString(id, plan.fields[id]);
    for (const Kernel& kernel : plan.kernels)
        text += "\n" + toString(kernel);
    return text;
}

} // namespace woglac::ir
