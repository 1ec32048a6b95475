#pragma once

#include "tests/support/process.h"

#include <nlohmann/json.hpp>

namespace woglac::test {

using Json = nlohmann::json;

/// A client of the real `woglac lsp`. Files are named from its folder.
class Editor {
public:
    explicit Editor(std::filesystem::path folder, std::vector<std::string> flags = {},
                    const Json& capabilities = Json::object());

    void sendText(const std::string& message) const;
    void notify(const std::string& method, const Json& params) const;
    /// Gives the whole response.
    Json request(const std::string& method, const Json& params);
    Json receive();

    /// Opens the file, or replaces its text. A `^` is taken out, and marks the place that `ask` is about.
    void type(const std::string& name, std::string text);
    /// The result of a `textDocument/` request at that place, or the message of a refusal. Any other error throws.
    Json ask(const std::string& what, const Json& more = Json::object());
    /// Waits for the server to have published all that it will.
    Json diagnostics(const std::string& name);
    /// Waits for the next that are published for a file.
    Json awaitDiagnostics(const std::string& name);

    std::string uriOf(const std::string& name) const;
    /// Of what was typed, or else of the disk.
    std::string textOf(const std::string& name) const;
    std::string partOf(const std::string& name, const Json& range) const;
    std::string edited(const std::string& name, const Json& edits) const;

    Json capabilitiesOfServer;
    Process server;

private:
    std::filesystem::path folder_;
    int serial_ = 0;
    std::map<std::string, std::string> texts_;
    std::map<std::string, Json> diagnostics_;
    Json place_;
};

/// Counts in UTF-16, by other means than the server's.
Json positionIn(std::string_view text, std::size_t offset);

} // namespace woglac::test
