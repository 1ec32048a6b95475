#pragma once

#include "tools/lsp/protocol.h"

#include <nlohmann/json.hpp>

/// What is absent becomes null. Only a whole result stays so; `withoutNulls` drops the others.
template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
    static void to_json(json& out, const std::optional<T>& value) { out = value ? json(*value) : json(); }
    static void from_json(const json& in, std::optional<T>& value) {
        value = in.is_null() ? std::nullopt : std::optional(in.get<T>());
    }
};

/// The protocol's structures as JSON.
namespace woglac::lsp {

using Json = nlohmann::json;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Position, line, character)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Range, start, end)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Location, uri, range)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TextEdit, range, newText)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WorkspaceEdit, changes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MarkupContent, kind, value)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Hover, contents, range)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Report, range, severity, message, source)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CodeAction, title, diagnostics, edit, kind, isPreferred)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DocumentHighlight, range)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DocumentSymbol, name, detail, kind, range, selectionRange, children)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CompletionItem, label, kind, detail, documentation, textEdit, sortText)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ParameterInformation, label)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SignatureInformation, label, documentation, parameters, activeParameter)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SignatureHelp, signatures, activeSignature, activeParameter)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(InlayHint, position, label, kind)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SemanticTokens, data)

inline Json withoutNulls(Json value) {
    if (value.is_object())
        std::erase_if(value.get_ref<Json::object_t&>(), [](const auto& member) { return member.second.is_null(); });
    if (value.is_structured())
        for (Json& part : value)
            part = withoutNulls(std::move(part));
    return value;
}

} // namespace woglac::lsp
