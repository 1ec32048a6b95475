#include "tests/editor/editor.h"

#include <fmt/format.h>
#include <utf8cpp/utf8.h>

namespace woglac::test {
namespace {

constexpr int kRequestFailed = -32803;

std::vector<std::string> commandWith(std::vector<std::string> flags) {
    flags.insert(flags.begin(), "lsp");
    return woglacCommand(flags);
}

std::size_t offsetIn(const std::string& text, const Json& position) {
    std::size_t start = 0;
    for (int line = 0; line < position.at("line"); ++line)
        start = text.find('\n', start) + 1;
    const std::u16string before = utf8::utf8to16(text.substr(start)).substr(0, position.at("character"));
    return start + utf8::utf16to8(before).size();
}

} // namespace

Json positionIn(std::string_view text, std::size_t offset) {
    text = text.substr(0, offset);
    return {{"line", std::ranges::count(text, '\n')},
            {"character", utf8::utf8to16(std::string(text.substr(text.rfind('\n') + 1))).size()}};
}

Editor::Editor(std::filesystem::path folder, std::vector<std::string> flags, const Json& capabilities)
    : server(commandWith(std::move(flags)), folder), folder_(std::move(folder)) {
    capabilitiesOfServer =
        request("initialize", {{"rootUri", uriOf("")}, {"capabilities", capabilities}}).at("result").at("capabilities");
    notify("initialized", Json::object());
}

void Editor::sendText(const std::string& message) const {
    server.write(fmt::format("Content-Length: {}\r\n\r\n{}", message.size(), message));
}

void Editor::notify(const std::string& method, const Json& params) const {
    sendText(Json{{"jsonrpc", "2.0"}, {"method", method}, {"params", params}}.dump());
}

Json Editor::receive() {
    const std::string header = server.readLine();
    if (!header.starts_with("Content-Length: ") || server.readLine() != "\r")
        throw std::runtime_error("the server has ended, or sent: " + header);
    Json message = Json::parse(server.read(std::stoul(header.substr(header.find(' ')))));
    if (message.value("method", "") == "textDocument/publishDiagnostics")
        diagnostics_[message["params"]["uri"]] = message["params"]["diagnostics"];
    return message;
}

Json Editor::request(const std::string& method, const Json& params) {
    sendText(Json{{"jsonrpc", "2.0"}, {"id", ++serial_}, {"method", method}, {"params", params}}.dump());
    while (true) {
        Json message = receive();
        if (message.value("method", "") == "window/logMessage")
            throw std::runtime_error(message.dump());
        if (message.contains("id"))
            return message;
    }
}

void Editor::type(const std::string& name, std::string text) {
    const std::size_t mark = std::min(text.find('^'), text.size());
    text.erase(mark, 1);
    const Json document{{"uri", uriOf(name)}, {"version", ++serial_}};
    place_ = {{"textDocument", document}, {"position", positionIn(text, mark)}};
    if (texts_.contains(name))
        notify("textDocument/didChange", {{"textDocument", document}, {"contentChanges", {{{"text", text}}}}});
    else
        notify("textDocument/didOpen", {{"textDocument", {{"uri", uriOf(name)}, {"version", 0}, {"text", text}}}});
    texts_[name] = std::move(text);
}

Json Editor::ask(const std::string& what, const Json& more) {
    Json params = place_;
    params["range"] = {{"start", positionIn("", 0)}, {"end", {{"line", 1 << 30}, {"character", 0}}}};
    params.update(more);
    const Json response = request("textDocument/" + what, params);
    if (!response.contains("error"))
        return response.at("result");
    if (response["error"]["code"] != kRequestFailed)
        throw std::runtime_error(response.dump());
    return response["error"]["message"];
}

Json Editor::diagnostics(const std::string& name) {
    // The server publishes once it has answered all that it has read.
    for (int round = 0; round < 2; ++round)
        request("$/nothing", {});
    return diagnostics_.try_emplace(uriOf(name), Json::array()).first->second;
}

Json Editor::awaitDiagnostics(const std::string& name) {
    while (receive()["params"]["uri"] != uriOf(name)) {
    }
    return diagnostics_[uriOf(name)];
}

std::string Editor::uriOf(const std::string& name) const {
    std::string uri = "file://";
    for (const char byte : (folder_ / name).string())
        uri += byte <= ' ' ? fmt::format("%{:02X}", static_cast<unsigned char>(byte)) : std::string(1, byte);
    return uri;
}

std::string Editor::textOf(const std::string& name) const {
    return texts_.contains(name) ? texts_.at(name) : readFile(folder_ / name);
}

std::string Editor::partOf(const std::string& name, const Json& range) const {
    const std::string text = textOf(name);
    const std::size_t start = offsetIn(text, range.at("start"));
    return text.substr(start, offsetIn(text, range.at("end")) - start);
}

std::string Editor::edited(const std::string& name, const Json& edits) const {
    std::string text = textOf(name);
    for (auto edit = edits.rbegin(); edit != edits.rend(); ++edit)
        text.replace(offsetIn(text, edit->at("range").at("start")), partOf(name, edit->at("range")).size(),
                     edit->at("newText").get<std::string>());
    return text;
}

} // namespace woglac::test
