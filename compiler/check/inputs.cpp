#include "compiler/check/passes.h"
#include "compiler/support/block_states.h"
#include "compiler/support/lookalikes.h"
#include "compiler/support/spelling.h"
#include "compiler/support/text.h"

#include <fmt/format.h>

#include <cctype>

namespace woglac::check {
namespace {

/// A value for an input.
struct Constant {
    std::string spelling; ///< The same for equal values.
    std::vector<float> numbers;
};

/// Takes `1,2,3`, `(1, 2, 3)` and `float3(1, 2, 3)`. One number fills all components.
std::optional<Constant> parseNumbers(std::string_view text, std::size_t count) {
    if (count > 1 && text.starts_with(fmt::format("float{}(", count)))
        text.remove_prefix(text.find('('));
    if (text.starts_with('(') && text.ends_with(')'))
        text = text.substr(1, text.size() - 2);
    std::vector<float> numbers;
    for (std::string_view item : splitAtCommas(text)) {
        if (item.starts_with('#') || item.starts_with('~') || item.starts_with('+'))
            item.remove_prefix(1);
        const std::optional<float> number = parseFloat(item);
        if (!number)
            return std::nullopt;
        numbers.push_back(*number);
    }
    if (numbers.size() == 1)
        numbers.resize(count, numbers[0]);
    if (numbers.size() != count)
        return std::nullopt;
    return Constant{fmt::to_string(fmt::join(numbers, ",")), numbers};
}

std::optional<Constant> parseBlock(std::string_view text) {
    const auto isUidCharacter = [](u8 c) { return c < 0x80 && (std::isalnum(c) || c == '_' || c == '.'); };
    const std::string_view base = trimmed(withoutStates(text));
    if (!isUid(base) || !std::ranges::all_of(base, isUidCharacter))
        return std::nullopt;
    try {
        return Constant{canonicalUid(text)};
    } catch (const BadStates&) {
        return std::nullopt;
    }
}

std::optional<Constant> parse(std::string_view text, Type type) {
    if (type == Type::Bool)
        return text == "true" || text == "false" ? std::optional(Constant{std::string(text)}) : std::nullopt;
    return type == Type::Block ? parseBlock(text) : parseNumbers(text, componentCount(type));
}

/// The spelling of a default that is written as a constant, or else nothing.
std::string spellingOf(const syntax::Expr& expr) {
    switch (expr.kind) {
    case syntax::ExprKind::Number: return fmt::to_string(expr.number);
    case syntax::ExprKind::Bool: return fmt::to_string(expr.number != 0);
    case syntax::ExprKind::Block: return std::string(expr.text);
    default: return {};
    }
}

ExprId build(Context& context, const Constant& value, const Symbol& input) {
    if (input.type == Type::Bool)
        return context.intern(ir::ExprKind::Literal, Type::Bool, value.spelling == "true", input.span);
    if (input.type == Type::Block)
        return context.block(value.spelling, input.span);
    std::vector<ExprId> parts(value.numbers.size());
    std::ranges::transform(value.numbers, parts.begin(), [&](float part) { return context.number(part, input.span); });
    return parts.size() == 1 ? parts[0] : context.call(fmt::format("float{}", parts.size()), parts, input.span);
}

/// By path. An input that no host could set is reported, and maps to null.
std::map<std::string, const Step*> findInputs(Context& context) {
    std::map<std::string, const Step*> inputs;
    for (const Step& step : context.steps) {
        const auto* variable = std::get_if<syntax::Variable>(&step.statement->form);
        if (!variable || !variable->isInput || step.symbol->isBroken)
            continue;
        const Symbol& symbol = *step.symbol;
        const std::string path = symbol.path();
        inputs[path] = nullptr;
        if (symbol.isLocal() || path.find('{') != std::string::npos)
            context.diagnostics.error(symbol.span, "an input must be global, and have a path from the root")
                .hint("move it out of rules, components and bare braces");
        else if (recordBytes(symbol.type) == 0)
            context.diagnostics.error(symbol.span, "an input cannot be a {}", nameOf(symbol.type));
        else
            inputs[path] = &step;
    }
    return inputs;
}

void reportUnknownInput(Context& context, std::string_view name, const std::map<std::string, const Step*>& inputs) {
    Diagnostic& error = context.diagnostics.error({}, "cannot set '{}': the program has no such input", name);
    SpellingHint spelling(name);
    std::vector<std::string_view> paths;
    for (const auto& [path, step] : inputs)
        spelling.consider(paths.emplace_back(path));
    spelling.addTo(error);
    hintAtLookalike(error, name);
    const auto variable = std::ranges::find(context.program.variables, name, &ir::Variable::path);
    if (variable != context.program.variables.end())
        error.hint("write 'input' before its type, at {}", context.diagnostics.placeOf(variable->span));
    else if (!paths.empty())
        error.hint("its inputs are {}", fmt::join(paths, ", "));
}

} // namespace

std::map<std::string, std::string> readSettings(Context& context, std::span<const Setting> settings) {
    constexpr std::array kExamples{"a number", "two numbers, as in 1,2", "three numbers, as in 1,2,3", "true or false",
                                   "a block, as in block.stone or block.log[axis=x]"};
    const std::map<std::string, const Step*> inputs = findInputs(context);
    std::map<std::string, Constant> values;
    for (const Setting& setting : settings) {
        const auto input = inputs.find(std::string(trimmed(setting.name)));
        if (input == inputs.end() && !context.symbols.hasLostNames())
            reportUnknownInput(context, trimmed(setting.name), inputs);
        if (input == inputs.end() || !input->second)
            continue;
        const Symbol& symbol = *input->second->symbol;
        if (std::optional<Constant> value = parse(trimmed(setting.value), symbol.type)) {
            values[input->first] = std::move(*value);
            continue;
        }
        Diagnostic& error =
            context.diagnostics.error(symbol.span, "cannot set '{}' to '{}': a {} input takes {}", input->first,
                                      setting.value, nameOf(symbol.type), kExamples[static_cast<int>(symbol.type)]);
        hintAtLookalike(error, setting.value);
    }

    std::map<std::string, std::string> changed;
    for (const auto& [path, value] : values) {
        const Step& step = *inputs.at(path);
        if (value.spelling == spellingOf(*std::get<syntax::Variable>(step.statement->form).value))
            continue;
        context.inputValues[step.symbol->index] = build(context, value, *step.symbol);
        changed[path] = value.spelling;
    }
    return changed;
}

} // namespace woglac::check
