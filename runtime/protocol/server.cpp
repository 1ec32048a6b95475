#include "runtime/protocol/server.h"

#include "runtime/protocol/outlet.h"
#include "runtime/protocol/request_queue.h"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <chrono>
#include <cstring>
#include <poll.h>
#include <sys/eventfd.h>
#include <thread>
#include <unistd.h>

namespace woglac::protocol {
namespace {

using Clock = std::chrono::steady_clock;

/// Replies go out together while more are coming, until there are this many or the first has waited this long.
constexpr std::size_t kFlushBytes = 256 << 10;
constexpr auto kFlushDelay = std::chrono::milliseconds(1);

class Server {
public:
    Server(std::span<const ir::Output> outputs, const ServerOptions& options)
        : outputs_(outputs), options_(options), queue_(options.threads), outlet_(options.output, options.splices),
          stopped_(eventfd(0, EFD_CLOEXEC)) {}
    ~Server() { close(stopped_); }

    bool run() {
        {
            std::vector<std::jthread> workers;
            try {
                for (unsigned i = 0; i < options_.threads; ++i)
                    workers.emplace_back([this] { work(); });
                readRequests();
            } catch (const std::exception& error) {
                stop(error.what());
            }
            queue_.close(outlet_.error() != 0);
        }
        // A client that hangs up has lost interest; that is nobody's fault.
        if (const int error = outlet_.error();
            error != 0 && error != EPIPE && error != ECONNRESET && error != ECANCELED)
            complain(fmt::format("cannot write replies: {}", std::generic_category().message(error)));
        return !hasComplained_;
    }

private:
    void complain(std::string_view message) {
        hasComplained_ = true;
        options_.complain(message);
    }

    void stop(std::string_view why) {
        complain(why);
        outlet_.fail(ECANCELED);
    }

    /// Waits for input, but not if nobody is left to answer.
    bool awaitInput() {
        std::array<pollfd, 3> watched{{{options_.input, POLLIN, 0}, {options_.output, 0, 0}, {stopped_, POLLIN, 0}}};
        while (poll(watched.data(), watched.size(), -1) < 0 && errno == EINTR) {
        }
        if (watched[1].revents != 0 && outlet_.error() == 0)
            outlet_.fail(EPIPE);
        return outlet_.error() == 0;
    }

    void readRequests() {
        Batch batch;
        u64 lineNumber = 0;
        const auto onLine = [&](std::string_view text) {
            ++lineNumber;
            const Line line = parseLine(text, outputs_);
            if (const auto* request = std::get_if<Request>(&line)) {
                batch.requests.push_back(*request);
            } else if (const auto* bad = std::get_if<BadRequest>(&line)) {
                complain(fmt::format("request on line {}: {}", lineNumber, bad->message));
                if (options_.errorReplies)
                    batch.messages += fmt::format("error {} {}\n", lineNumber, bad->message);
            }
        };

        LineSplitter splitter;
        std::vector<char> bytes(64 << 10);
        for (bool isOpen = true; isOpen && awaitInput();) {
            const ssize_t count = read(options_.input, bytes.data(), bytes.size());
            if (count < 0 && (errno == EINTR || errno == EAGAIN))
                continue;
            if (count < 0)
                complain(fmt::format("cannot read requests: {}", std::generic_category().message(errno)));
            isOpen = count > 0;
            if (isOpen)
                splitter.feed({bytes.data(), static_cast<std::size_t>(count)}, onLine);
            else
                splitter.finish(onLine);
            queue_.add(batch);
            batch.requests.clear();
            batch.messages.clear();
        }
    }

    void answer(const Request& request, ChunkSource& source, ReplyBuffer& replies) const {
        const ir::Output& output = outputs_[request.output];
        const std::size_t size = payloadBytes(output);
        const auto [x, y, z] = request.origin;
        std::byte* start = replies.reserve();
        char* header = reinterpret_cast<char*>(start);
        const std::size_t headerSize =
            fmt::format_to(header, FMT_COMPILE("data {} {} {} {} {}\n"), x, y, z, output.name, size) - header;
        const std::optional<u16> onlyBlock = source.produce(output, request.origin, start + headerSize);
        replies.commit(onlyBlock ? headerSize : headerSize + size);
        if (onlyBlock)
            replies.addUniformChunk(*onlyBlock);
    }

    void work() {
        try {
            const std::unique_ptr<ChunkSource> source = options_.makeSource();
            ReplyBuffer replies(outlet_);
            Clock::time_point flushed = Clock::now();
            const auto flush = [&] {
                replies.flush();
                flushed = Clock::now();
            };
            for (Batch batch;
                 queue_.take(batch, false) || (flush(), outlet_.error() == 0 && queue_.take(batch, true));) {
                replies.addText(batch.messages);
                for (std::size_t i = 0; i < batch.requests.size() && outlet_.error() == 0; ++i) {
                    answer(batch.requests[i], *source, replies);
                    if (replies.bytesWaiting() >= kFlushBytes || Clock::now() - flushed >= kFlushDelay)
                        flush();
                }
            }
        } catch (const std::exception& error) {
            stop(error.what());
        }
        eventfd_write(stopped_, 1);
    }

    std::span<const ir::Output> outputs_;
    const ServerOptions& options_;
    RequestQueue queue_;
    Outlet outlet_;
    int stopped_; ///< Wakes the reader when a worker has given up.
    std::atomic<bool> hasComplained_ = false;
};

} // namespace

bool serve(std::span<const ir::Output> outputs, const ServerOptions& options) { return Server(outputs, options).run(); }

} // namespace woglac::protocol
