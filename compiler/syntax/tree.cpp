#include "compiler/syntax/tree.h"

#include <fmt/format.h>

namespace woglac::syntax {

std::vector<Type> Function::parameterTypes() const {
    std::vector<Type> types(parameters.size());
    std::ranges::transform(parameters, types.begin(), &Parameter::type);
    return types;
}

std::string Function::signature() const {
    std::vector<std::string> texts(parameters.size());
    std::ranges::transform(parameters, texts.begin(), [](const Parameter& parameter) {
        return fmt::format("{} {}", nameOf(parameter.type), parameter.name.text);
    });
    return fmt::format("{} {}({})", nameOf(result), name.text, fmt::join(texts, ", "));
}

} // namespace woglac::syntax
