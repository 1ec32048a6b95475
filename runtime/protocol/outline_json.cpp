#include "runtime/protocol/outline_json.h"

#include <nlohmann/json.hpp>

namespace woglac::protocol {
namespace {

using Json = nlohmann::ordered_json;

Json withBounds(Json object, const Box& bounds) {
    object["low"] = bounds.isEmpty() ? Json() : Json(bounds.low);
    object["high"] = bounds.isEmpty() ? Json() : Json(bounds.high);
    return object;
}

} // namespace

std::string toJson(const Outline& outline) {
    Json structure = withBounds({{"rule", outline.rule->frame.path}, {"origin", outline.origin}}, outline.bounds);
    structure["pieces"] = Json::array();
    structure["markers"] = Json::array();
    for (const Outline::Piece& piece : outline.pieces)
        structure["pieces"].push_back(withBounds({{"component", piece.component->frame.path}}, piece.bounds));
    for (const auto& [code, component, position, facing] : outline.markers)
        structure["markers"].push_back({{"name", code->name},
                                        {"component", component->frame.path},
                                        {"position", position},
                                        {"facing", facing ? Json(kSideNames[indexOf(*facing)]) : Json()}});
    return structure.dump();
}

} // namespace woglac::protocol
