#include "compiler/check/context.h"

#include "stdlib/library.h"

#include <fmt/format.h>

#include <bit>
#include <tuple>

namespace woglac::check {

Context::Context(Diagnostics& messages, Files& assets, std::unordered_set<std::string_view> lostNames)
    : diagnostics(messages), files(assets), symbols(messages, mentions, std::move(lostNames)),
      interned_(0, ByContent{&program.exprs}, ByContent{&program.exprs}) {
    for (std::string_view uid : kFixedUids) {
        blocks_.emplace(uid, program.blockUids.size());
        program.blockUids.push_back({std::string(uid), {}});
    }
}

std::size_t Context::ByContent::operator()(ExprId id) const {
    const ir::Expr& expr = (*exprs)[id];
    u64 hash = u64{expr.index} << 16 | static_cast<u64>(expr.kind) << 8 | static_cast<u64>(expr.type);
    for (ExprId arg : expr.args)
        hash = std::rotl(hash * 0x9e3779b97f4a7c15, 29) + arg;
    return hash;
}

bool Context::ByContent::operator()(ExprId a, ExprId b) const {
    const auto content = [&](const ir::Expr& expr) { return std::tie(expr.kind, expr.type, expr.index, expr.args); };
    return content((*exprs)[a]) == content((*exprs)[b]);
}

ExprId Context::intern(ir::ExprKind kind, Type type, u32 index, Span span, std::vector<ExprId> args) {
    program.exprs.push_back({.kind = kind, .type = type, .index = index, .args = std::move(args)});
    const auto [id, isNew] = interned_.insert(program.exprs.size() - 1);
    if (isNew)
        program.spans.push_back(span);
    else
        program.exprs.pop_back();
    return *id;
}

ExprId Context::number(float value, Span span) {
    return intern(ir::ExprKind::Literal, Type::Float, std::bit_cast<u32>(value), span);
}

u32 Context::uidIndex(std::string_view uid, Span firstUse) {
    const auto [entry, isNew] = blocks_.try_emplace(std::string(uid), program.blockUids.size());
    if (isNew)
        program.blockUids.push_back({entry->first, firstUse});
    return entry->second;
}

ExprId Context::block(std::string_view uid, Span span) {
    return intern(ir::ExprKind::Literal, Type::Block, uidIndex(uid, span), span);
}

u32 Context::areaNamed(std::string_view name) {
    const auto [entry, isNew] = areas_.try_emplace(name, program.areaNames.size());
    if (isNew)
        program.areaNames.emplace_back(name);
    return entry->second;
}

ExprId Context::call(std::string_view name, std::vector<ExprId> args, Span span) {
    std::vector<Type> types(args.size());
    std::ranges::transform(args, types.begin(), [&](ExprId arg) { return program.exprs[arg].type; });
    const ir::BuiltinId id = findBuiltin(name, types).value();
    return intern(ir::ExprKind::Call, stdlib::library().signatures()[id].result, id, span, std::move(args));
}

u32 Context::param(std::string_view name, Type type) {
    const auto [entry, isNew] = params_.try_emplace({name, type}, program.params.size());
    if (isNew)
        program.params.push_back({std::string(name), type});
    return entry->second;
}

Symbol* Context::findTarget(Step& step, std::string_view what, std::initializer_list<Kind> allowed,
                            std::string_view hint) {
    const auto& [word, path] = step.statement->target;
    Symbol* target = path ? symbols.find(kindOf(*word), path, *step.scopes, hint) : &step.scopes->owner();
    if (!target)
        return nullptr;

    // An expansion has no word of its own, so `rule` without a path serves for it too.
    if (word && kindOf(*word) != (target->kind == Kind::Expansion ? Kind::Rule : target->kind)) {
        diagnostics
            .error(step.statement->span, "this statement is for {}, but stands in {}", describe(kindOf(*word)),
                   target->title())
            .hint("name its target after the first word");
        return nullptr;
    }
    if (std::ranges::find(allowed, target->kind) == allowed.end()) {
        std::vector<std::string_view> kinds(allowed.size());
        std::ranges::transform(allowed, kinds.begin(), describe);
        diagnostics.error(step.statement->span, "{} belongs to {}{}{}, not to {}", what,
                          fmt::join(kinds.begin(), kinds.end() - 1, ", "), kinds.size() > 1 ? " or " : "", kinds.back(),
                          target->title());
        return nullptr;
    }
    step.need(*target);
    return step.target = target;
}

ir::FrameBody& Context::bodyOf(const Symbol& frame) {
    return frame.kind == Kind::Rule        ? program.rules[frame.index].body
           : frame.kind == Kind::Component ? program.components[frame.index].body
                                           : expansions[frame.index].body;
}

std::optional<ir::BuiltinId> Context::findBuiltin(std::string_view name, std::span<const Type> types) const {
    const stdlib::Library& library = stdlib::library();
    if (const stdlib::Function* function = library.find(name))
        for (ir::BuiltinId id : function->overloads)
            if (const ir::Signature& signature = library.signatures()[id];
                signature.isIn(program.edition) && signature.takes(types))
                return id;
    return std::nullopt;
}

} // namespace woglac::check
