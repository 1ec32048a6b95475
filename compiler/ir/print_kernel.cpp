#include "compiler/ir/plan.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace woglac::ir {
namespace {

constexpr std::string_view kKindNames[] = {"f32", "i32", "mask", "ptr"};
constexpr std::string_view kShapeNames[] = {"point", "flat", "solid"};
constexpr std::string_view kStorageNames[] = {"bit", "half", "word"};
constexpr std::string_view kLevelNames[] = {"once", "along y", "along z", "along x", "for each y", "for each z"};
constexpr std::string_view kFieldKindNames[] = {"computed", "poisson", "lowest", "highest", "biomes", "spawn", "param"};

template <std::size_t N, class Enum>
std::string_view nameIn(const std::string_view (&names)[N], Enum value) {
    return names[static_cast<std::size_t>(value)];
}

std::string operand(const Kernel& kernel, Register r) {
    const Instruction& at = kernel.code[r];
    if (at.op != Op::Const)
        return fmt::format("%{}", r);
    if (at.kind == Kind::F32)
        return fmt::format("{:#}", asFloat(at.index));
    return at.kind == Kind::Mask ? fmt::to_string(at.index != 0) : fmt::to_string(static_cast<i32>(at.index));
}

std::string attributes(const Instruction& at) {
    switch (at.op) {
    case Op::Origin:
    case Op::Local: return fmt::format(" {}", "xyz"[at.index]);
    case Op::Cell: return fmt::format(" {}D", at.index);
    case Op::Input: return fmt::format(" {}[{}]", std::array{"frame", "params", "pins"}[at.detail], at.index);
    case Op::Window:
    case Op::LazyWindow:
    case Op::Gather: return fmt::format(" field{}", at.index);
    case Op::Load:
    case Op::Store: return fmt::format(" {}+{}", nameIn(kStorageNames, at.storage), at.index);
    case Op::Constants:
    case Op::Lanewise:
    case Op::Call: return fmt::format(" {}", at.routine->name);
    case Op::Buffer: return fmt::format(" [{}]", at.index);
    case Op::If: return at.detail != 0 ? "" : " not";
    default: return "";
    }
}

} // namespace

std::string toString(const Kernel& kernel) {
    std::string text = fmt::format("kernel \"{}\" {}\n", kernel.name, nameIn(kShapeNames, kernel.shape));
    if (!kernel.constantOutput.empty())
        text += fmt::format("  output {:#x}\n", fmt::join(kernel.constantOutput, " "));
    std::optional<Level> level;
    std::size_t indent = 4;
    for (Register r = 0; r < kernel.code.size(); ++r) {
        const Instruction& at = kernel.code[r];
        if (at.op == Op::Const)
            continue;
        if (std::exchange(level, at.level) != at.level)
            text += fmt::format("  {}:\n", nameIn(kLevelNames, at.level));
        indent -= at.op == Op::EndIf || at.op == Op::EndFor ? 2 : 0;
        text.append(indent, ' ');
        indent += at.op == Op::If || at.op == Op::For ? 2 : 0;
        if (at.kind != Kind::None)
            text += fmt::format("%{}: {} = ", r, nameIn(kKindNames, at.kind));
        text += fmt::format("{}{}", infoOf(at.op).name, attributes(at));
        for (int i = 0; i < at.argCount; ++i)
            text += fmt::format("{}{}", i == 0 ? " " : ", ", operand(kernel, at.args[i]));
        text += '\n';
    }
    return text;
}

std::string toString(const Plan& plan) {
    std::string text;
    for (const Output& output : plan.outputs)
        text += fmt::format("output {} = field{}\n", output.name, output.field);
    for (FieldId id = 0; id < plan.fields.size(); ++id) {
        const Field& field = plan.fields[id];
        if (field.kind == FieldKind::Computed && !field.kernel)
            continue;
        text += fmt::format("field{} \"{}\": {} {}{}{}", id, field.name, nameIn(kFieldKindNames, field.kind),
                            nameIn(kShapeNames, field.shape), field.isCached ? ", cached" : "",
                            field.usesFrame ? ", per frame" : "");
        for (FieldId input : field.inputs)
            text += fmt::format(", from field{}", input);
        text += '\n';
    }
    for (const Kernel& kernel : plan.kernels)
        text += "\n" + toString(kernel);
    return text;
}

} // namespace woglac::ir
