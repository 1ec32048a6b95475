#include "runtime/protocol/server.h"

#include "compiler/support/text.h"
#include "runtime/protocol/outlet.h"
#include "runtime/protocol/request_queue.h"
#include "runtime/world/thread_group.h"
#include "runtime/world/worker_pool.h"

#include <fmt/compile.h>
#include <fmt/format.h>

namespace woglac::protocol {
namespace {

/// Replies go out together while more are coming, until there are this many or the coarse clock has moved.
constexpr std::size_t kFlushBytes = std::size_t{1} << 20;

constexpr std::size_t kLongestMessageBytes = 4096;

std::string describe(std::errc error) { return std::make_error_code(error).message(); }

/// A client that hangs up has lost interest, which is nobody's fault. What we cancelled has had its complaint.
bool isQuietEnd(std::errc error) {
    return error == std::errc::broken_pipe || error == std::errc::connection_reset ||
           error == std::errc::operation_canceled;
}

class Server {
public:
    Server(engine::Engine& engine, const ServerOptions& options)
        : outputs_(engine.plan().outputs), options_(options), workers_(engine, options.threads),
          queue_(options.threads, options.groupsSquares), outlet_(options.splices) {}

    bool run() {
        const auto giveUp = [this](const std::exception& failure) {
            complain(failure.what());
            outlet_.close(std::errc::operation_canceled);
            releaseOthers();
        };
        ThreadGroup threads(giveUp), courier(giveUp);
        threads.start(options_.threads,
                      [this] { workers_.withWorker([this](engine::Worker& worker) { work(worker); }); });
        if (options_.save)
            threads.start(1, [this] { answerSaves(); });
        if (outlet_.lendsPages())
            courier.start(1, [this] { deliver(); });
        threads.runHere([this] { readRequests(); });
        queue_.close(!outlet_.isOpen());
        threads.join();
        outlet_.stopPosting();
        courier.join();

        if (!outlet_.isOpen() && !isQuietEnd(outlet_.error()))
            complain("cannot write replies: " + describe(outlet_.error()));
        return !hasComplained_;
    }

private:
    void complain(std::string_view message) {
        hasComplained_ = true;
        options_.complain(message);
    }

    /// Once nothing more can be sent, no thread may be left waiting for input, or for another's replies.
    void releaseOthers() {
        queue_.close(true);
        input_.cancel();
    }

    /// Complains, and gives what the client is to be told.
    std::string refuse(u64 lineNumber, std::string_view why) {
        std::string message = shortened(why, kLongestMessageBytes);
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
        std::vector<char> buffer(64 << 10);
        while (outlet_.isOpen()) {
            const auto [bytes, error] = input_.read(buffer);
            if (error == std::errc::broken_pipe || error == std::errc::operation_canceled)
                return outlet_.close(error);
            if (error != std::errc{})
                complain("cannot read requests: " + describe(error));
            if (bytes == 0) {
                splitter.finish(onLine);
                return submit();
            }
            splitter.feed({buffer.data(), bytes}, onLine);
            submit();
        }
    }

    ir::Produced produce(engine::Worker& worker, const ir::Output& output, Int3 origin, std::byte* payload) const {
        if (options_.produce)
            return options_.produce(worker, output, origin, payload);
        return {payloadBytes(output), worker.generateUnlessUniform(output, origin, payload)};
    }

    void answer(const Request& request, engine::Worker& worker, ReplyBuffer& replies) const {
        const ir::Output& output = outputs_[request.output];
        std::byte* start = replies.reserve();
        const auto writeHeader = [&](char* to, std::size_t size) -> std::size_t {
            const auto [x, y, z] = request.origin;
            return fmt::format_to(to, FMT_COMPILE("data {} {} {} {} {}\n"), x, y, z, output.name, size) - to;
        };
        char* header = reinterpret_cast<char*>(start);
        std::size_t headerSize = writeHeader(header, payloadBytes(output));
        const auto [size, onlyBlock] = produce(worker, output, request.origin, start + headerSize);
        if (size != payloadBytes(output)) {
            const std::vector payload(start + headerSize, start + headerSize + size);
            headerSize = writeHeader(header, size);
            std::ranges::copy(payload, start + headerSize);
        }
        replies.commit(onlyBlock ? headerSize : headerSize + size);
        if (onlyBlock)
            replies.addUniformChunk(*onlyBlock);
    }

    void deliver() {
        outlet_.deliver();
        releaseOthers();
    }

    /// Saves have a thread of their own, so that neither reading nor answering ever waits for the disk.
    void answerSaves() {
        ReplyBuffer replies(outlet_);
        while (outlet_.isOpen()) {
            const std::vector<u64> lineNumbers = queue_.takeSaves();
            if (lineNumbers.empty())
                return;
            const std::optional<std::string> failure = trySave();
            for (const u64 lineNumber : lineNumbers)
                replies.addText(failure ? refuse(lineNumber, *failure) : "saved\n");
            replies.flush();
        }
        releaseOthers();
    }

    std::optional<std::string> trySave() const {
        try {
            options_.save();
            return std::nullopt;
        } catch (const std::exception& error) {
            return fmt::format("cannot save: {}", error.what());
        }
    }

    void work(engine::Worker& worker) {
        const unsigned number = workersStarted_.fetch_add(1);
        ReplyBuffer replies(outlet_);
        std::chrono::nanoseconds sentAt = platform::coarseTime();
        std::vector<u64> answered;
        const auto noteSent = [&] {
            if (!answered.empty())
                queue_.retire(answered);
            answered.clear();
            sentAt = platform::coarseTime();
        };

        Batch batch;
        while (outlet_.isOpen()) {
            if (!queue_.take(number, batch, false)) {
                // The client may send nothing more until it has these replies.
                replies.flush();
                noteSent();
                if (!outlet_.isOpen())
                    break;
                if (!queue_.take(number, batch, true))
                    return;
            }
            replies.addText(batch.messages);
            worker.engine().code().expect(batch.takenBefore, batch.waitingAfter);
            for (std::size_t i = 0; i < batch.requests.size() && outlet_.isOpen(); ++i) {
                answer(batch.requests[i], worker, replies);
                if (replies.bytesWaiting() >= kFlushBytes || platform::coarseTime() != sentAt) {
                    replies.post();
                    noteSent();
                }
            }
            if (!batch.requests.empty())
                answered.push_back(batch.ticket);
        }
        releaseOthers();
    }

    std::span<const ir::Output> outputs_;
    const ServerOptions& options_;
    WorkerPool workers_;
    RequestQueue queue_;
    Outlet outlet_;
    platform::InputReader input_;
    std::atomic<unsigned> workersStarted_ = 0;
    std::atomic<bool> hasComplained_ = false;
};

} // namespace

bool serve(engine::Engine& engine, const ServerOptions& options) { return Server(engine, options).run(); }

} // namespace woglac::protocol
