#include "compiler/passes/verify.h"

#include "compiler/passes/field_graph.h"
#include "compiler/plan/references.h"

#include <fmt/format.h>

namespace woglac::passes {
namespace {

/// Says where a check failed.
struct Site {
    std::string_view pass, kernel, operation;

    void require(bool holds, std::string_view what) const {
        if (!holds)
            throw BrokenInvariant(fmt::format("after the pass '{}', in \"{}\"{}{}: expected that {}", pass, kernel,
                                              operation.empty() ? "" : " at ", operation, what));
    }
};

bool fits(char letter, Kind kind, Kind result) {
    constexpr std::string_view kLetters = "fimp-";
    return letter == 'a' ? kind != Kind::None : letter == 'T' ? kind == result : letter == kLetters[indexOf(kind)];
}

void checkOperation(const Site& site, const Operation& operation, std::span<const Kind> operands, Form forbidden) {
    const OpInfo& info = infoOf(operation.op);
    site.require(info.form != forbidden, "the operation belongs to this form of the IR");
    site.require(operation.attribute.index() == info.attribute, "the attribute is of the operation's type");
    site.require(fits(info.signature.back(), operation.kind, operation.kind), "the result is of the operation's kind");

    std::string_view letters = info.signature.substr(0, info.signature.find(':'));
    const bool repeats = letters.ends_with('*');
    letters.remove_suffix(repeats ? 1 : 0);
    site.require(repeats ? operands.size() + 1 >= letters.size() : operands.size() == letters.size(),
                 "it has as many operands as the operation takes");
    for (std::size_t i = 0; i < operands.size(); ++i)
        site.require(fits(letters[std::min(i, letters.size() - 1)], operands[i], operation.kind),
                     "each operand is of the kind that the operation takes");
    if (operation.op == Op::Lanewise || operation.op == Op::Prepare)
        site.require(operands.size() == infoOf(operation.as<RoutineId>()).operands,
                     "the routine gets all its operands");
}

void checkRead(const Site& site, const Plan& plan, Term read) {
    site.require(plan.fields.has(*read.node().field()), "the field exists");
    const Field& field = plan.fields[*read.node().field()];
    site.require(field.shape == Shape::Solid || read.arg(2).sameAs(I32(0)), "a 2D field is read at z = 0");
    site.require(!field.isCoarse || !(read.is(Op::Gather) || read.is(Op::Survey)), "a coarse field is read by tiles");
    if (read.is(Op::Sample))
        site.require(read.arg(3).isUniform(), "a sample's condition is uniform");
    if (const auto* from = std::get_if<ChannelRef>(&read.node().attribute))
        site.require(from->channel < field.channels.size() &&
                         (read.is(Op::Summary) || field.channels[from->channel].kind == read.kind()),
                     "a read has the kind of its channel");
}

void checkNode(Site site, Draft& draft, ValueId id) {
    const GraphNode& node = draft.graph[id];
    site.operation = infoOf(node.op).name;
    std::vector<Kind> kinds;
    for (ValueId arg : node.args) {
        site.require(arg < id, "operands come first");
        kinds.push_back(draft.graph[arg].kind);
    }
    checkOperation(site, node, kinds, Form::Scheduled);

    if (node.kind == Kind::Ptr)
        site.require((node.variance & varies::kCell) == 0, "a pointer is the same for all cells");
    if (node.op == Op::Window || node.op == Op::Summary || node.op == Op::Prepare)
        site.require(node.isUniform(), "its operands are uniform");
    if (node.op == Op::Loop || node.op == Op::Table)
        site.require(draft.graph[node.args[0]].isUniform(), "a loop's count is uniform");
    if (node.field())
        checkRead(site, draft.plan, {draft.graph, id});
}

void checkValues(const Site& site, const Draft& draft, const Definition& definition) {
    const Field* field = definition.field ? &draft.plan.fields[*definition.field] : nullptr;
    Variance forbidden = varies::kLoop;
    if (definition.shape == Shape::Point)
        forbidden |= varies::kCell | varies::kBrick;
    if (field != nullptr) {
        forbidden |= field->shape == Shape::Solid ? 0 : varies::kVertical | varies::kBrick;
        forbidden |= (field->usesFrame ? 0 : varies::kFrame) | (field->isCoarse ? 0 : varies::kCoarse);
        site.require(std::ranges::equal(definition.values, field->channels, {}, &Term::kind, &Channel::kind),
                     "there is a value of the right kind for each channel");
    }
    for (const Term& value : definition.values)
        site.require((value.variance() & forbidden) == 0, "a value varies with no more than its kernel");
}

/// The levels whose results a level may use, as bits: itself, and those that are computed around it.
u32 levelsAround(Level level) {
    const auto bit = [](Level one) { return 1u << indexOf(one); };
    const u32 own = bit(level) | bit(Level::Uniform);
    return level == Level::Cell ? ~0u : level == Level::Band ? ~bit(Level::Cell) : own;
}

void checkKernel(Site site, const Kernel& kernel) {
    IdVector<Register, u8> isInScope(kernel.code.size());
    std::vector<Register> open;
    for (Register r : kernel.code.ids()) {
        const Instruction& at = kernel.code[r];
        site.operation = infoOf(at.op).name;
        site.require(kernel.begin(at.level) <= r && r < kernel.end(at.level), "it stands within its level");
        std::vector<Kind> kinds;
        for (Register operand : at.operands()) {
            site.require(operand < r && isInScope[operand] != 0, "its operands are in scope");
            site.require((levelsAround(at.level) >> indexOf(kernel.code[operand].level) & 1) != 0,
                         "its operands are computed in its level or around it");
            kinds.push_back(kernel.code[operand].kind);
        }
        checkOperation(site, at, kinds, Form::Graph);

        if (at.op == Op::EndIf || at.op == Op::EndFor) {
            site.require(!open.empty() && kernel.code[open.back()].as<Extent>().end == r &&
                             kernel.code[open.back()].level == at.level,
                         "it ends the innermost If or For");
            for (Register inner : idsBetween(open.back(), r))
                isInScope[inner] = 0;
            open.pop_back();
        } else if (std::holds_alternative<Extent>(at.attribute)) {
            open.push_back(r);
        }
        isInScope[r] = 1;
    }
    site.require(open.empty(), "every If and For ends");
}

void checkReferences(const Plan& plan) {
    Site site{"schedule", "the plan"};
    IdVector<FieldId, u8> isFieldUsed(plan.fields.size());
    IdVector<KernelId, u8> isKernelUsed(plan.kernels.size());
    const auto use = [&](auto& isUsed, auto id) {
        site.require(isUsed.has(id), "what is named exists");
        isUsed[id] = 1;
    };
    const Overloaded visit{[&](FieldId id) { use(isFieldUsed, id); }, [&](KernelId id) { use(isKernelUsed, id); }};
    const auto visitEach = [&](const auto& parts) {
        for (const auto& part : parts)
            forEachReference(part, visit);
    };
    visitEach(plan.outputs);
    for (const std::optional<FieldId>& source : plan.structures.sources)
        visitIfSet(source, visit);
    for (const Kernel& kernel : plan.kernels)
        visitEach(kernel.code);
    visitEach(plan.fields);
    visitEach(plan.structures.rules);
    visitEach(plan.structures.components);
    site.require(std::ranges::count(isFieldUsed, 0) + std::ranges::count(isKernelUsed, 0) == 0, "nothing is dead");
}

} // namespace

void verify(Draft& draft, std::string_view afterPass) {
    IdVector<ValueId, u8> isChecked;
    for (const Definition& definition : draft.definitions) {
        const Site site{afterPass, definition.name};
        const std::vector<ValueId> roots = idsIn(draft.graph, definition.values);
        isChecked.resize(draft.graph.size());
        draft.graph.walk(roots, [&](ValueId id) {
            if (std::exchange(isChecked[id], 1) != 0)
                return false;
            checkNode(site, draft, id);
            return true;
        });
        checkValues(site, draft, definition);
    }

    std::vector<std::string> names;
    for (FieldId field : FieldGraph(draft).findCycle())
        names.push_back(draft.plan.fields[field].name);
    if (!names.empty())
        Site{afterPass, describeCycle(names)}.require(false, "no field needs itself");
}

void verify(const Plan& plan) {
    for (const Kernel& kernel : plan.kernels)
        checkKernel({"schedule", kernel.name}, kernel);
    checkReferences(plan);
}

} // namespace woglac::passes
