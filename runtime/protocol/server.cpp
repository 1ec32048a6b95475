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
                if (options_.save)
                    workers.emplace_back([this] { answerSaves(); });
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

    /// Complains, and gives what the client is to be told.
    std::string refuse(u64 lineNumber, std::string message) {
        std::ranges::replace(message, '\n', ' ');
        complain(fmt::format("request on line {}: {}", lineNumber, message));
        return options_.errorReplies ? fmt::format("error {} {}\n", lineNumber, message) : "";
    }

    void readRequests() {
        Batch batch;
        const auto submit = [&] {
            queue_.add(batch);
            batch.requests.clear();
            batch.messages.clear();
        };
        u64 lineNumber = 0;
        const auto onLine = [&](std::string_view text) {
            ++lineNumber;
            const Line line = parseLine(text, outputs_);
            if (const auto* request = std::get_if<Request>(&line)) {
                batch.requests.push_back(*request);
            } else if (const auto* bad = std::get_if<BadRequest>(&line)) {
                batch.messages += refuse(lineNumber, bad->message);
            } else if (std::holds_alternative<SaveRequest>(line) && !options_.save) {
                batch.messages += refuse(lineNumber, "there is no store to save; name one with --store");
            } else if (std::holds_alternative<SaveRequest>(line)) {
                submit();
                queue_.addSave(lineNumber);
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
            submit();
        }
    }

    void answer(const Request& request, ChunkSource& source, ReplyBuffer& replies) const {
        const ir::Output& output = outputs_[request.output];
        std::byte* start = replies.reserve();
        const auto writeHeader = [&](char* to, std::size_t size) -> std::size_t {
            const auto [x, y, z] = request.origin;
            return fmt::format_to(to, FMT_COMPILE("data {} {} {} {} {}\n"), x, y, z, output.name, size) - to;
        };
        char* header = reinterpret_cast<char*>(start);
        std::size_t headerSize = writeHeader(header, payloadBytes(output));
        const auto [size, onlyBlock] = source.produce(output, request.origin, start + headerSize);
        if (size != payloadBytes(output)) {
            const std::vector payload(start + headerSize, start + headerSize + size);
            headerSize = writeHeader(header, size);
            std::ranges::copy(payload, start + headerSize);
        }
        replies.commit(onlyBlock ? headerSize : headerSize + size);
        if (onlyBlock)
            replies.addUniformChunk(*onlyBlock);
    }

    /// Saves have a thread of their own, so that neither reading nor answering ever waits for the disk.
    void answerSaves() {
        try {
            ReplyBuffer replies(outlet_);
            for (std::vector<u64> lineNumbers; !(lineNumbers = queue_.takeSaves()).empty(); replies.flush()) {
                const std::optional<std::string> failure = trySave();
                for (const u64 lineNumber : lineNumbers)
                    replies.addText(failure ? refuse(lineNumber, *failure) : "saved\n");
            }
        } catch (const std::exception& error) {
            stop(error.what());
        }
        leave();
    }

    std::optional<std::string> trySave() const {
        try {
            options_.save();
            return std::nullopt;
        } catch (const std::exception& error) {
            return fmt::format("cannot save: {}", error.what());
        }
    }

    /// Ends a thread's part. If it gave up, no other is left waiting for it.
    void leave() {
        if (outlet_.error() != 0)
            queue_.close(true);
        eventfd_write(stopped_, 1);
    }

    void work() {
        try {
            const std::unique_ptr<ChunkSource> source = options_.makeSource();
            ReplyBuffer replies(outlet_);
            Clock::time_point flushed = Clock::now();
            std::vector<u64> answered;
            const auto flush = [&] {
                replies.flush();
                if (!answered.empty())
                    queue_.retire(answered);
                answered.clear();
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
                if (!batch.requests.empty())
                    answered.push_back(batch.ticket);
            }
        } catch (const std::exception& error) {
            stop(error.what());
        }
        leave();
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
