#include "compiler/passes/structures.h"

namespace woglac::passes {
namespace {

class StructureLowering {
public:
    StructureLowering(Draft& draft, Lowering& lowering)
        : draft_(draft), plan_(draft.plan), program_(*plan_.program), lowering_(lowering) {}

    void run() {
        plan_.pinCount = static_cast<u32>(lowering_.flow().pins().size());
        for (const Rule& rule : program_.rules) {
            RuleCode code{frameCode(rule.body), {}};
            for (const Expansion& expansion : rule.expansions)
                code.expansions.push_back(frameCode(expansion.body));
            plan_.rules.push_back(std::move(code));
        }
        for (const Component& component : program_.components)
            plan_.components.push_back(componentCode(component));
        for (u32 node : lowering_.flow().entryNodes())
            plan_.entries.emplace(node, entryCode(program_.nodes[node]));
        for (u32 param = 0; param < program_.params.size(); ++param)
            for (ExprId source : lowering_.fetchedSources(param))
                plan_.paramSources.emplace(source, solidField(source, "value of param " + program_.params[param].name));
    }

private:
    using Words = std::vector<Term>;

    Value atOrigin(ExprId expr) { return lowering_.lower(expr, lowering_.frameOrigin()); }

    void addPosition(Words& words, ExprId expr) {
        const Value position = atOrigin(expr);
        for (int axis = 0; axis < 3; ++axis)
            words.push_back(toInt(position[axis]));
    }

    static void addValue(Words& words, Mask isNeeded, const Value& value) {
        for (int i = 0; i < 3; ++i)
            words.push_back(i < value.size ? select(isNeeded, toWord(value.parts[i]), 0) : I32(0));
    }

    void addParam(Words& words, ExprId expr) {
        const I32 dim = lowering_.dimOf(expr);
        addValue(words, dim == 0, atOrigin(expr));
        words.push_back(dim);
    }

    FieldId solidField(ExprId expr, std::string name) {
        const Value value = lowering_.lower(expr, draft_.own);
        const bool holdsBlocks = program_.exprs[expr].type == Type::Block;
        return draft_.addComputed(std::move(name), {value.terms().begin(), value.terms().end()}, holdsBlocks,
                                  Shape::Solid);
    }

    FrameCode frameCode(const FrameBody& body) {
        FrameCode code;
        for (const ParamDeclaration& declaration : body.declarations) {
            Words words;
            if (declaration.defaultValue)
                addParam(words, *declaration.defaultValue);
            code.defaults.push_back(optionalPoint("default in " + body.path, words));
        }
        Words settings;
        for (const ParamSetting& setting : body.settings)
            addParam(settings, setting.value);
        code.settings = optionalPoint("params of " + body.path, settings);

        I32 firstFalse = body.conditions.size();
        for (std::size_t i = body.conditions.size(); i-- > 0;)
            firstFalse = select(atOrigin(body.conditions[i].value).mask(), firstFalse, i);
        code.conditions =
            optionalPoint("conditions of " + body.path, Words(body.conditions.empty() ? 0 : 1, firstFalse));
        return code;
    }

    std::optional<KernelId> optionalPoint(std::string name, Words words) {
        return words.empty() ? std::nullopt : std::optional(draft_.addPoint(std::move(name), std::move(words)));
    }

    ComponentCode componentCode(const Component& component) {
        Words areas, nodes, blocks;
        for (const Area& area : component.areas)
            for (ExprId corner : area.corners)
                addPosition(areas, corner);
        for (u32 node : component.nodes) {
            if (program_.nodes[node].rule)
                addPosition(nodes, program_.nodes[node].position);
            else
                nodes.resize(nodes.size() + 3);
        }
        std::vector<std::optional<FieldId>> fields;
        for (const BlockStatement& statement : component.blocks) {
            if (statement.voxels)
                blocks.resize(blocks.size() + 6);
            else
                for (ExprId corner : statement.corners)
                    addPosition(blocks, corner);
            const I32 block = lowering_.lower(statement.value, draft_.own).word();
            const bool isOneBlock = (block.variance() & ~varies::kFrame) == 0;
            blocks.push_back(isOneBlock ? block : I32(kUndefinedBlock));
            fields.push_back(isOneBlock ? std::nullopt : std::optional(blockField(statement, block)));
        }
        const std::string& path = component.body.path;
        return {frameCode(component.body), draft_.addPoint("areas of " + path, areas),
                draft_.addPoint("nodes of " + path, nodes), draft_.addPoint("blocks of " + path, blocks),
                std::move(fields)};
    }

    FieldId blockField(const BlockStatement& statement, I32 block) {
        const auto [entry, isNew] = blockFields_.try_emplace(block.idIn(draft_.graph));
        if (isNew) {
            entry->second = solidField(statement.value, "block at " + lineOf(program_, statement.span));
            plan_.fields[entry->second].isCached = false;
            plan_.fields[entry->second].isPainted = true;
        }
        return entry->second;
    }

    EntryCode entryCode(const Node& node) {
        Words words;
        addPosition(words, node.position);
        const auto pinned = lowering_.pinnedBy(node.position, program_.components[node.component]);
        for (u32 pin = 0; pin < plan_.pinCount && !pinned.empty(); ++pin) {
            const auto found = pinned.find(pin);
            const auto [pins, value] = found != pinned.end() ? found->second : std::pair<Mask, Value>();
            words.push_back(pins);
            addValue(words, pins, value);
        }
        const bool isConstant = pinned.empty() && std::ranges::all_of(words, &Term::isConstant);
        return {draft_.addPoint("entry of " + program_.components[node.component].body.path, words), !pinned.empty(),
                isConstant};
    }

    Draft& draft_;
    Plan& plan_;
    const Program& program_;
    Lowering& lowering_;
    std::map<ValueId, FieldId> blockFields_;
};

} // namespace

void lowerStructures(Draft& draft, Lowering& lowering) { StructureLowering(draft, lowering).run(); }

} // namespace woglac::passes
