#include "tools/view/server.h"

#include "tools/view/assets.h"
#include "tools/view/calls.h"

#include <fmt/format.h>
#include <httplib.h>

#include <future>

namespace woglac::view {
namespace {

constexpr const char* kAddress = "127.0.0.1";
/// With the same port each time, a tab that is still open finds a server that was started again.
constexpr int kUsualPort = 7316;
/// Each open connection holds a thread, and a browser opens six.
constexpr int kConnections = 24;

enum Status : u16 { kBadRequest = 400, kForbidden = 403, kMethodNotAllowed = 405, kGone = 410, kServerError = 500 };

struct WorldCall {
    const char* name;
    Reply (*answer)(Snapshot&, const Query&);
    bool isBulk = false; ///< It waits for one of the worker threads. The others must not wait behind those.
};

constexpr WorldCall kWorldCalls[]{
    {"world", worldCall},           {"values", valuesCall},     {"block", blockCall},
    {"probe", probeCall},           {"locate", locateCall},     {"blocks", blocksCall, true},
    {"surface", surfaceCall, true}, {"field", fieldCall, true}, {"pins", pinsCall, true},
};

const httplib::Headers kHeaders{
    {"Content-Security-Policy", "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"X-Content-Type-Options", "nosniff"},
    {"Cache-Control", "no-store"},
};

void refuse(httplib::Response& response, Status status, const std::string& reason) {
    response.status = status;
    response.set_content(reason, "text/plain; charset=utf-8");
}

/// The library would compress a plain body, which only takes time here.
void send(httplib::Response& response, Reply reply) {
    const std::size_t size = reply.body.size();
    response.set_content_provider(
        size, reply.type, [body = std::move(reply.body)](std::size_t offset, std::size_t, httplib::DataSink& sink) {
            return sink.write(body.data() + offset, body.size() - offset);
        });
}

/// Any site can make a browser ask a loopback port, under our name or, through DNS, under its own. The port may differ
/// from ours, since it may be forwarded.
bool isForeign(const httplib::Request& request) {
    const std::string host = request.get_header_value("Host"), site = request.get_header_value("Sec-Fetch-Site");
    static const std::regex kLoopback(R"((127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?)");
    return !std::regex_match(host, kLoopback) ||
           (request.has_header("Origin") && request.get_header_value("Origin") != "http://" + host) ||
           (request.path != "/" && (site == "cross-site" || site == "same-site"));
}

httplib::Server::HandlerResponse screen(const httplib::Request& request, httplib::Response& response) {
    if (isForeign(request))
        refuse(response, kForbidden, "this server answers only its own page, at 127.0.0.1 or localhost");
    else if (request.method != "GET" || request.has_header("Range"))
        refuse(response, kMethodNotAllowed, "this server answers only a GET of a whole reply");
    else
        return httplib::Server::HandlerResponse::Unhandled;
    return httplib::Server::HandlerResponse::Handled;
}

void addAssets(httplib::Server& server) {
    const std::map<std::string, const char*> types{{".html", "text/html; charset=utf-8"},
                                                   {".css", "text/css"},
                                                   {".js", "text/javascript"},
                                                   {".svg", "image/svg+xml"}};
    for (const Asset& asset : assets()) {
        const std::filesystem::path name = asset.name;
        const std::string extension = name.extension().string();
        server.Get(name == "index.html" ? "/" : fmt::format("/{}\\{}", name.stem().string(), extension),
                   [&asset, type = types.at(extension)](const httplib::Request&, httplib::Response& response) {
                       send(response, {std::string(asset.bytes), type});
                   });
    }
}

void addCall(httplib::Server& server, const std::string& name,
             std::function<void(const Query&, httplib::Response&)> answer) {
    server.Get("/api/" + name,
               [call = std::move(answer)](const httplib::Request& request, httplib::Response& response) {
                   try {
                       call(Query(request.params), response);
                   } catch (const std::runtime_error& error) {
                       refuse(response, kBadRequest, error.what());
                   } catch (const std::exception& error) {
                       refuse(response, kServerError, error.what());
                   }
               });
}

void addWorldCall(httplib::Server& server, const WorldCall& call, Studio& studio, httplib::ThreadPool& workers) {
    addCall(server, call.name, [&](const Query& query, httplib::Response& response) {
        std::packaged_task<void()> task([&] {
            if (const std::shared_ptr<Snapshot> snapshot = studio.find(query.text("world")))
                send(response, call.answer(*snapshot, query));
            else
                refuse(response, kGone, "that world has been replaced");
        });
        std::future<void> done = task.get_future();
        if (call.isBulk)
            workers.enqueue([owned = std::make_shared<std::packaged_task<void()>>(std::move(task))] { (*owned)(); });
        else
            task();
        done.get();
    });
}

int bind(httplib::Server& server, std::optional<int> port) {
    // The library's default would let a second server share the port.
    server.set_socket_options([](socket_t socket) {
        const int yes = 1;
        setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    });
    if (port != 0 && server.bind_to_port(kAddress, port.value_or(kUsualPort)))
        return port.value_or(kUsualPort);
    const int free = port.value_or(0) == 0 ? server.bind_to_any_port(kAddress) : -1;
    if (free < 0)
        throw std::runtime_error(fmt::format("cannot listen on port {} of {}: {}; --port 0 picks a free one",
                                             port.value_or(0), kAddress, std::generic_category().message(errno)));
    return free;
}

} // namespace

void serve(Studio& studio, std::optional<int> port, const std::function<void(const std::string& url)>& onListening) {
    httplib::Server server;
    server.new_task_queue = [] { return new httplib::ThreadPool(kConnections); };
    server.set_default_headers(kHeaders).set_pre_routing_handler(screen).set_tcp_nodelay(true);
    server.set_keep_alive_max_count(10'000);

    addAssets(server);
    addCall(server, "status",
            [&](const Query& query, httplib::Response& response) { send(response, statusCall(studio, query)); });
    onListening(fmt::format("http://{}:{}/", kAddress, bind(server, port)));

    httplib::ThreadPool workers(studio.threads());
    for (const WorldCall& call : kWorldCalls)
        addWorldCall(server, call, studio, workers);
    server.listen_after_bind();
    const int error = errno;
    workers.shutdown();
    throw std::runtime_error("the server stopped listening: " + std::generic_category().message(error));
}

} // namespace woglac::view
