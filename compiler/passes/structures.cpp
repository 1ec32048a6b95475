#include "compiler/passes/structures.h"

namespace woglac::passes {
namespace {

std::vector<Tier> tiersOf(const Program& program, const Rule& rule) {
    std::map<float, Tier> byPriority;
    for (u32 i = 0; i < rule.expansions.size(); ++i) {
        const Expansion& expansion = rule.expansions[i];
        Tier& tier = byPriority[expansion.priority];
        const bool mirrors =
            expansion.kind == ExpansionKind::Component && program.components[expansion.target].allowMirroring;
        for (int side = 0; side < (mirrors ? 2 : 1); ++side) {
            tier.choices.push_back({i, side == 1, mirrors ? expansion.ratio / 2 : expansion.ratio});
            // ac-worldgen counts the whole ratio for each half, so some draws hit nothing.
            tier.total += expansion.ratio;
        }
    }
    const auto tiers = std::views::values(byPriority);
    return {tiers.begin(), tiers.end()};
}

VoxelModel modelOf(const std::vector<Int3>& voxels) {
    VoxelModel model;
    for (const Int3& voxel : voxels) {
        model.bounds = model.bounds.joined({voxel, voxel});
        model.cubes[chunkOrigin(voxel)].push_back(voxel);
    }
    return model;
}

class StructureLowering {
public:
    StructureLowering(Draft& draft, Lowering& lowering)
        : draft_(draft), structures_(draft.plan.structures), program_(draft.program), lowering_(lowering),
          flow_(lowering.flow()), placeInComponent_(program_.nodes.size()) {
        for (const Component& component : program_.components)
            for (u32 i = 0; i < component.nodes.size(); ++i)
                placeInComponent_[component.nodes[i]] = i;
    }

    void run() {
        structures_.params = program_.params;
        structures_.pinCount = static_cast<u32>(flow_.pins().size());
        for (const Rule& rule : program_.rules)
            structures_.rules.push_back(ruleCode(rule));
        for (const Component& component : program_.components)
            structures_.components.push_back(componentCode(component));

        structures_.sources.resize(flow_.sourceCount());
        for (u32 param = 0; param < program_.params.size(); ++param)
            for (ExprId source : lowering_.fetchedSources(param))
                structures_.sources[flow_.sourceId(source)] =
                    solidField(source, "value of param " + program_.params[param].name, program_.spans[source]);
        noteDemands();
    }

private:
    void noteDemands() {
        std::set<u32> entryRules;
        const bool isAny = std::ranges::any_of(program_.components, &Component::minCount);
        for (const Field& field : draft_.plan.fields)
            if (const auto* spawn = field.as<Spawn>(); spawn != nullptr && isAny)
                entryRules.insert(spawn->entryRules.begin(), spawn->entryRules.end());
        for (u32 rule : entryRules)
            for (u32 component : StructureParts(program_, {rule}).components)
                if (program_.components[component].minCount > 0)
                    structures_.rules[rule].demanded.push_back(component);
    }

    Value atOrigin(ExprId expr) { return lowering_.lower(expr, lowering_.frameOrigin()); }

    Position positionOf(ExprId expr) {
        const Value position = atOrigin(expr);
        return {toInt(position[0]), toInt(position[1]), toInt(position[2])};
    }

    static std::vector<Term> wordsIf(Mask isNeeded, const Value& value) {
        std::vector<Term> words;
        for (const Term& part : value.terms())
            words.push_back(select(isNeeded, toWord(part), 0));
        return words;
    }

    /// A param that only blocks read may come from `area`. So a layout must fetch nothing for it.
    Mask isRead(u32 param) {
        const I32 layout = bankWord(draft_.graph, Bank::Frame, offsetof(FrameWords, layout) / sizeof(u32));
        Mask reads = program_.layouts.empty() ? Mask(true) : layout == 0;
        for (u32 index = 0; index < program_.layouts.size(); ++index)
            if (program_.layouts[index].params.contains(param))
                reads = reads || layout == index + 1;
        return reads;
    }

    Words<ParamWords> paramWords(u32 param, ExprId expr) {
        const I32 dim = lowering_.dimOf(expr);
        std::vector<Term> words = wordsIf(dim == 0, atOrigin(expr));
        for (Term& word : words)
            word = fetchedOnlyIf(isRead(param), word);
        return Words<ParamWords>().set(offsetof(ParamWords, value), words).set(offsetof(ParamWords, dim), dim);
    }

    template <class Layout>
    Words<Layout> cornerWords(const std::array<ExprId, 2>& corners) {
        return Words<Layout>()
            .set(offsetof(Layout, corners), positionOf(corners[0]))
            .set(offsetof(Layout, corners) + sizeof(Int3), positionOf(corners[1]));
    }

    FieldId solidField(ExprId expr, std::string name, Span span) {
        const Value value = lowering_.lower(expr, draft_.own);
        return draft_.addComputed({.name = std::move(name), .values = value.list(), .exprs = {expr}}, span,
                                  program_.exprs[expr].type == Type::Block, Shape::Solid);
    }

    std::optional<KernelId> pointUnlessEmpty(std::string name, std::vector<Term> words) {
        return words.empty() ? std::nullopt : std::optional(draft_.addPoint(std::move(name), std::move(words)));
    }

    FrameCode frameCode(const FrameBody& body) {
        FrameCode code{body.path, body.span};
        for (const auto& [param, value, span] : body.declarations) {
            DeclarationCode& declaration = code.declarations.emplace_back(DeclarationCode{param, span});
            if (value) {
                declaration.source = flow_.sourceId(*value);
                declaration.kernel = draft_.addPoint("default in " + body.path, paramWords(param, *value).alone());
            }
        }

        std::vector<Term> settings;
        for (const ParamSetting& setting : body.settings) {
            code.settings.push_back({setting.param, flow_.sourceId(setting.value)});
            paramWords(setting.param, setting.value).appendTo(settings);
        }
        code.settingsKernel = pointUnlessEmpty("params of " + body.path, settings);

        for (const Condition& condition : body.conditions)
            code.conditions.push_back(condition.span);
        I32 firstFalse = body.conditions.size();
        for (std::size_t i = body.conditions.size(); i-- > 0;)
            firstFalse = select(atOrigin(body.conditions[i].value).mask(), firstFalse, i);
        if (!body.conditions.empty())
            code.conditionsKernel =
                draft_.addPoint("conditions of " + body.path,
                                Words<ConditionWords>().set(offsetof(ConditionWords, firstFalse), firstFalse).alone());
        return code;
    }

    std::vector<Entrance> entrancesOf(const Expansion& expansion) const {
        std::vector<Entrance> entrances;
        for (u32 id : expansion.entries) {
            const Node& node = program_.nodes[id];
            entrances.push_back({placeInComponent_[id], node.orientation});
            for (int turn = 1; turn < 4 && node.orientation && node.allowRotation; ++turn)
                entrances.push_back({placeInComponent_[id], turned(*entrances.back().orientation)});
        }
        return entrances;
    }

    RuleCode ruleCode(const Rule& rule) {
        RuleCode code{.frame = frameCode(rule.body),
                      .tiers = tiersOf(program_, rule),
                      .depthFirstProbability = rule.depthFirstProbability};
        for (const Expansion& expansion : rule.expansions)
            code.expansions.push_back(
                {frameCode(expansion.body), expansion.kind, expansion.target, entrancesOf(expansion)});
        for (const Tier& tier : code.tiers)
            code.widestTier = std::max<u32>(code.widestTier, tier.choices.size());
        return code;
    }

    ComponentCode componentCode(const Component& component) {
        ComponentCode code{frameCode(component.body), component.minCount, component.maxCount};
        const std::string& path = component.body.path;
        std::vector<Term> areas, nodes, blocks;
        for (const Area& area : component.areas) {
            code.areas.push_back({area.span, area.name, area.mayOverlap, area.mustOverlap, area.isVirtual});
            cornerWords<AreaWords>(area.corners).appendTo(areas);
        }
        code.areasKernel = pointUnlessEmpty("areas of " + path, areas);

        bool opensRules = false;
        for (u32 id : component.nodes) {
            const Node& node = program_.nodes[id];
            code.nodes.push_back(nodeCode(id));
            const Position position = node.rule ? positionOf(node.position) : Position();
            Words<NodeWords>().set(offsetof(NodeWords, position), position).appendTo(nodes);
            opensRules |= node.rule.has_value();
        }
        if (opensRules)
            code.nodesKernel = draft_.addPoint("nodes of " + path, nodes);
        addMarkers(component, code);

        for (const BlockStatement& statement : component.blocks)
            code.blocks.push_back(blockCode(statement, blocks));
        code.blocksKernel = pointUnlessEmpty("blocks of " + path, blocks);
        return code;
    }

    void addMarkers(const Component& component, ComponentCode& code) {
        std::vector<Term> words;
        for (u32 id : component.nodes) {
            const Node& node = program_.nodes[id];
            if (!node.isMarker)
                continue;
            code.markers.push_back({node.path.substr(node.path.find_last_of(".:") + 1),
                                    node.orientation ? std::optional(node.orientation->facing) : std::nullopt});
            Words<NodeWords>().set(offsetof(NodeWords, position), positionOf(node.position)).appendTo(words);
        }
        code.markersKernel = pointUnlessEmpty("markers of " + component.body.path, std::move(words));
    }

    BlockStatementCode blockCode(const BlockStatement& statement, std::vector<Term>& kernelWords) {
        BlockStatementCode code{.span = statement.span, .hasStatesToTurn = statement.hasStatesToTurn};
        Words<BlockWords> words;
        if (statement.voxels)
            code.model = modelOf(*statement.voxels);
        else
            words = cornerWords<BlockWords>(statement.corners);

        const I32 block = lowering_.lower(statement.value, draft_.own).word();
        const bool isOneBlock = (block.variance() & ~varies::kFrame) == 0;
        words.set(offsetof(BlockWords, block), isOneBlock ? block : I32(kUndefinedBlock)).appendTo(kernelWords);
        if (!isOneBlock) {
            const auto [entry, isNew] = blockFields_.try_emplace(block.id());
            if (isNew)
                entry->second =
                    solidField(statement.value, "block at " + lineOf(program_, statement.span), statement.span);
            code.field = entry->second;
        }
        return code;
    }

    NodeCode nodeCode(u32 id) {
        const Node& node = program_.nodes[id];
        NodeCode code{node.span, node.orientation, node.rule, node.adjacent, node.horizontalEdge, node.verticalEdge};
        if (!flow_.isEntryNode(id))
            return code;

        const Component& component = program_.components[node.component];
        std::vector<Term> words =
            Words<EntryWords>().set(offsetof(EntryWords, position), positionOf(node.position)).alone();
        const auto pinned = lowering_.pinnedBy(node.position, component);
        code.pins = !pinned.empty();
        for (u32 pin = 0; pin < structures_.pinCount && code.pins; ++pin) {
            Words<PinSlot> slot;
            if (const auto found = pinned.find(pin); found != pinned.end()) {
                const auto& [isPinned, value] = found->second;
                slot.set(offsetof(PinSlot, isPinned), isPinned).set(offsetof(PinSlot, value), wordsIf(isPinned, value));
            }
            slot.appendTo(words);
        }
        code.entryKernel = draft_.addPoint("entry of " + component.body.path, std::move(words));
        return code;
    }

    Draft& draft_;
    Structures& structures_;
    const Program& program_;
    Lowering& lowering_;
    FrameFlow& flow_;
    std::vector<u32> placeInComponent_; ///< For each node.
    std::map<ValueId, FieldId> blockFields_;
};

} // namespace

void lowerStructures(Draft& draft, Lowering& lowering) { StructureLowering(draft, lowering).run(); }

} // namespace woglac::passes
