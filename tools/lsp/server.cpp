#include "tools/lsp/server.h"

#include "compiler/support/text.h"
#include "compiler/syntax/format.h"
#include "tools/lsp/channel.h"
#include "tools/lsp/features.h"
#include "tools/lsp/paths.h"
#include "tools/lsp/wire.h"

#include <fmt/format.h>

namespace woglac::lsp {
namespace {

enum class ErrorCode : int {
    ParseError = -32700,
    InvalidRequest = -32600,
    MethodNotFound = -32601,
    InvalidParams = -32602,
    InternalError = -32603,
    ServerNotInitialized = -32002,
    RequestFailed = -32803,
};

/// The protocol needs a dozen. Copying a value recurses.
constexpr int kDeepestJson = 200;

void send(Json message) {
    message["jsonrpc"] = "2.0";
    // A file on disk need not be UTF-8, nor its name.
    Channel::send(message.dump(-1, ' ', false, Json::error_handler_t::replace));
}

void sendError(const Json& id, ErrorCode code, std::string_view message) {
    send({{"id", id}, {"error", {{"code", code}, {"message", message}}}});
}

/// Null if it is absent.
Json at(const Json& object, const char* pointer) {
    const Json::json_pointer path(pointer);
    return object.contains(path) ? object.at(path) : Json();
}

Json capabilities() {
    constexpr int kIncremental = 2;
    return {{"textDocumentSync", {{"openClose", true}, {"change", kIncremental}, {"save", true}}},
            {"hoverProvider", true},
            {"definitionProvider", true},
            {"referencesProvider", true},
            {"documentHighlightProvider", true},
            {"documentSymbolProvider", true},
            {"renameProvider", {{"prepareProvider", true}}},
            {"codeActionProvider", {{"codeActionKinds", Json::array({"quickfix"})}}},
            {"completionProvider", {{"triggerCharacters", Json::array({".", ":", "\"", "/"})}}},
            {"signatureHelpProvider", {{"triggerCharacters", Json::array({"(", ","})}}},
            {"inlayHintProvider", true},
            {"semanticTokensProvider",
             {{"legend", {{"tokenTypes", kTokenTypes}, {"tokenModifiers", kTokenModifiers}}}, {"full", true}}},
            {"documentFormattingProvider", true},
            {"workspace", {{"workspaceFolders", {{"supported", true}, {"changeNotifications", true}}}}}};
}

class Server {
public:
    Server(const WorldOptions& options, PictureStyle pictures) : workspace_(options), painter_(pictures) {}

    bool run() {
        // Keys that are typed during a check arrive together, and cost one more.
        while (channel_.wait()) {
            while (const std::optional<std::string> message = channel_.take())
                if (!receive(*message))
                    return stage_ == Stage::ShutDown;
            if (stage_ == Stage::Running)
                logFailure([&] { publishReports(); });
        }
        return stage_ == Stage::ShutDown;
    }

private:
    enum class Stage : u8 { New, Running, ShutDown };

    /// Gives whether to go on.
    bool receive(const std::string& text) {
        const auto isShallow = [](int depth, Json::parse_event_t, const Json&) { return depth < kDeepestJson; };
        const Json message = Json::parse(text, isShallow, false);
        const Json method = at(message, "/method"), id = at(message, "/id"), params = at(message, "/params");
        if (message.is_discarded())
            sendError({}, ErrorCode::ParseError, "the message is not JSON");
        else if (method.is_string() && !id.is_null())
            reply(id, method, params);
        else if (method.is_string() && stage_ == Stage::Running)
            logFailure([&] { takeNotice(method, params); });
        else if (!method.is_string() && !message.contains("result") && !message.contains("error"))
            sendError(id, ErrorCode::InvalidRequest, "the message has no method");
        return method != "exit";
    }

    static void logFailure(const std::function<void()>& job) {
        try {
            job();
        } catch (const std::exception& failure) {
            send({{"method", "window/logMessage"}, {"params", {{"type", 1}, {"message", failure.what()}}}});
        }
    }

    void reply(const Json& id, const std::string& method, const Json& params) {
        if (stage_ == Stage::New && method != "initialize")
            return sendError(id, ErrorCode::ServerNotInitialized, "the first request must be 'initialize'");
        if (stage_ == Stage::ShutDown)
            return sendError(id, ErrorCode::InvalidRequest, "the server has been shut down");
        try {
            if (std::optional<Json> result = answer(method, params))
                send({{"id", id}, {"result", withoutNulls(std::move(*result))}});
            else
                sendError(id, ErrorCode::MethodNotFound, fmt::format("unknown method '{}'", method));
        } catch (const Refusal& refusal) {
            sendError(id, ErrorCode::RequestFailed, refusal.what());
        } catch (const Json::exception& fault) {
            sendError(id, ErrorCode::InvalidParams, fault.what());
        } catch (const std::exception& failure) {
            sendError(id, ErrorCode::InternalError, failure.what());
        }
    }

    /// Gives nothing for a method that we do not know.
    std::optional<Json> answer(const std::string& method, const Json& params) {
        const auto inSource = [&](const auto& feature) {
            const std::string path = pathOf(params.at("textDocument").at("uri"));
            const SharedProgram program = workspace_.programOf(path);
            const std::optional<u32> file = program->fileAt(path);
            return std::make_optional<Json>(file ? Json(feature(Source(program, *file))) : Json());
        };
        const auto atCursor = [&](const auto& feature) {
            return inSource([&](const Source& source) {
                return feature(Cursor(source, source.document.text.offsetOf(params.at("position").get<Position>())));
            });
        };

        if (method == "initialize")
            return initialise(params);
        if (method == "shutdown") {
            stage_ = Stage::ShutDown;
            return std::make_optional<Json>();
        }
        if (method == "textDocument/hover")
            return atCursor([&](const Cursor& cursor) { return hoverAt(cursor, painter_, takesMarkdown_); });
        if (method == "textDocument/definition")
            return atCursor([&](const Cursor& cursor) { return definitionsOf(cursor, workspace_.imports()); });
        if (method == "textDocument/references")
            return atCursor([&](const Cursor& cursor) { return references(cursor, params); });
        if (method == "textDocument/documentHighlight")
            return atCursor(highlightsOf);
        if (method == "textDocument/prepareRename")
            return atCursor(prepareRename);
        if (method == "textDocument/rename")
            return atCursor([&](const Cursor& cursor) { return rename(cursor, params.at("newName"), workspace_); });
        if (method == "textDocument/completion")
            return atCursor(
                [&](const Cursor& cursor) { return completionsAt(cursor, workspace_.lookupDirectories()); });
        if (method == "textDocument/signatureHelp")
            return atCursor(signatureHelpAt);
        if (method == "textDocument/documentSymbol")
            return inSource(outlineOf);
        if (method == "textDocument/codeAction")
            return inSource([&](const Source& source) { return quickFixesIn(source, params.at("range")); });
        if (method == "textDocument/inlayHint")
            return inSource([&](const Source& source) { return hintsIn(source, params.at("range")); });
        if (method == "textDocument/semanticTokens/full")
            return inSource(coloursOf);
        if (method == "textDocument/formatting")
            return inSource(formattingOf);
        if (method == "woglac/sources")
            return inSource([](const Source& source) { return source.program->options.source.sourceFiles; });
        return std::nullopt;
    }

    Json initialise(const Json& params) {
        if (const Json formats = at(params, "/capabilities/textDocument/hover/contentFormat"); formats.is_array())
            takesMarkdown_ = std::count(formats.begin(), formats.end(), "markdown") > 0;
        if (const Json root = at(params, "/rootUri"); root.is_string())
            workspace_.addFolder(root);
        for (const Json& folder : at(params, "/workspaceFolders"))
            workspace_.addFolder(folder.at("uri"));
        stage_ = Stage::Running;
        return {{"capabilities", capabilities()}, {"serverInfo", {{"name", "woglac"}}}};
    }

    std::vector<Location> references(const Cursor& cursor, const Json& params) {
        const bool wantsDefinitions = at(params, "/context/includeDeclaration") != false;
        std::vector<Location> locations;
        for (const Occurrence& each : occurrencesOf(cursor, workspace_))
            if (wantsDefinitions || !each.defines)
                locations.push_back(each.location);
        return locations;
    }

    static std::vector<TextEdit> formattingOf(const Source& source) {
        const Text& text = source.document.text;
        Diagnostics ignored;
        const std::optional<std::string> formatted = syntax::format(text.bytes(), 0, ignored);
        if (!formatted || *formatted == text.bytes())
            return {};
        return {{text.rangeOf(withoutBom(text.bytes())), std::string(withoutBom(*formatted))}};
    }

    void takeNotice(const std::string& method, const Json& params) {
        const Json document = at(params, "/textDocument");
        if (method == "textDocument/didOpen") {
            workspace_.setText(document.at("uri"), document.at("text"), document.value("version", 0));
        } else if (method == "textDocument/didChange") {
            change(document, params.at("contentChanges"));
        } else if (method == "textDocument/didClose") {
            workspace_.close(document.at("uri"));
        } else if (method == "textDocument/didSave" || method == "workspace/didChangeWatchedFiles") {
            workspace_.noteDiskChange();
        } else if (method == "workspace/didChangeWorkspaceFolders") {
            for (const Json& folder : at(params, "/event/removed"))
                workspace_.removeFolder(folder.at("uri"));
            for (const Json& folder : at(params, "/event/added"))
                workspace_.addFolder(folder.at("uri"));
        }
    }

    void change(const Json& document, const Json& changes) {
        const auto buffer = workspace_.buffers().find(pathOf(document.at("uri")));
        if (buffer == workspace_.buffers().end())
            throw Refusal(fmt::format("{} was changed before it was opened", document.at("uri").get<std::string>()));
        std::string text = buffer->second.text;
        for (const Json& each : changes) {
            const Json range = at(each, "/range");
            const Text before(text, true);
            const std::size_t start = range.is_null() ? 0 : before.offsetOf(range.get<Range>().start);
            const std::size_t end = range.is_null() ? text.size() : before.offsetOf(range.get<Range>().end);
            text.replace(start, std::max(start, end) - start, each.at("text").get<std::string>());
        }
        workspace_.setText(document.at("uri"), std::move(text), document.value("version", 0));
    }

    /// For each buffer that has changed, and each file whose reports have.
    void publishReports() {
        std::map<std::string, Published> now;
        for (auto& [uri, reports] : reportsOf(workspace_.activePrograms()))
            now[uri].reports = std::move(reports);
        for (const auto& [path, buffer] : workspace_.buffers()) {
            now[buffer.uri].revision = buffer.revision;
            now[buffer.uri].version = buffer.version;
        }
        for (const auto& [uri, old] : published_)
            now[uri];
        for (const auto& [uri, state] : now)
            if (state != published_[uri])
                send({{"method", "textDocument/publishDiagnostics"},
                      {"params",
                       withoutNulls({{"uri", uri}, {"version", state.version}, {"diagnostics", state.reports}})}});
        published_ = std::move(now);
    }

    struct Published {
        std::set<Report> reports;
        std::uintmax_t revision = 0;
        std::optional<int> version;

        bool operator==(const Published&) const = default;
    };

    Channel channel_;
    Workspace workspace_;
    Painter painter_;
    Stage stage_ = Stage::New;
    bool takesMarkdown_ = true;
    std::map<std::string, Published> published_; ///< By URI.
};

} // namespace

bool serve(const WorldOptions& options, PictureStyle pictures) { return Server(options, pictures).run(); }

} // namespace woglac::lsp
