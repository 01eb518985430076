#include "inspector/server.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <chrono>
#include <csignal>
#include <semaphore>
#include <thread>

#include <httplib.h>
#include <nlohmann/json.hpp>

#include "inspector/session.hpp"

namespace formic::inspector {
namespace {

using httplib::Request;
using httplib::Response;

constexpr const char* loopback = "127.0.0.1";
constexpr std::ptrdiff_t worker_count = 24;
// A browser opens six connections to a server, and each page keeps one for its events.
constexpr std::ptrdiff_t most_pages = 5;
constexpr std::chrono::milliseconds status_interval{40};
constexpr const char* content_policy =
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; worker-src blob:; font-src "
    "data:; "
    "img-src data: blob:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

constexpr std::size_t longest_request = 64 << 10;
constexpr std::chrono::seconds patience{5};
constexpr int milliseconds_between_checks = 50;

/// The socket of one request. The library's own would take headers without end, and wait for ever on a client
/// that keeps trickling. This one also gives up at once when the server stops.
class HttpConnection final : public httplib::Stream {
public:
    /// It closes the socket in the end.
    HttpConnection(int socket, const std::atomic<bool>& stopping)
        : socket_(socket), stopping_(stopping), request_deadline_(Clock::now() + patience) {
        fcntl(socket, F_SETFD, FD_CLOEXEC);
    }

    HttpConnection(const HttpConnection&) = delete;
    HttpConnection& operator=(const HttpConnection&) = delete;
    ~HttpConnection() override {
        shutdown(socket_, SHUT_WR);
        // Closing with bytes unread resets the connection, and the client could lose its answer.
        const Clock::time_point deadline =
            Clock::now() + std::chrono::milliseconds(milliseconds_between_checks);
        std::array<char, 4096> unread{};
        while (wait_for(POLLIN, deadline) && recv(socket_, unread.data(), unread.size(), MSG_DONTWAIT) > 0) {
        }
        close(socket_);
    }

    ssize_t read(char* bytes, size_t size) override {
        if (taken_ == request_.size()) {
            if (taken_ >= longest_request || !wait_for(POLLIN, request_deadline_)) return -1;
            std::array<char, 4096> more{};
            const ssize_t count = recv(socket_, more.data(), more.size(), MSG_DONTWAIT);
            if (count <= 0) return count;
            request_.append(more.data(), static_cast<std::size_t>(count));
        }
        const std::size_t count = request_.copy(bytes, size, taken_);
        taken_ += count;
        return static_cast<ssize_t>(count);
    }

    ssize_t write(const char* bytes, size_t size) override {
        const Clock::time_point deadline = Clock::now() + patience;
        for (std::size_t sent = 0; sent < size;) {
            if (!wait_for(POLLOUT, deadline)) return -1;
            const ssize_t count = send(socket_, bytes + sent, size - sent, MSG_DONTWAIT | MSG_NOSIGNAL);
            if (count < 0 && errno != EAGAIN) return -1;
            sent += static_cast<std::size_t>(std::max<ssize_t>(count, 0));
        }
        return static_cast<ssize_t>(size);
    }

    [[nodiscard]] bool is_readable() const override { return true; }
    /// False once the client has gone.
    [[nodiscard]] bool is_writable() const override {
        pollfd watched{socket_, POLLRDHUP, 0};
        return !stopping_ && poll(&watched, 1, 0) == 0;
    }

    void get_remote_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
    void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
    [[nodiscard]] int socket() const override { return socket_; }

private:
    using Clock = std::chrono::steady_clock;

    [[nodiscard]] bool wait_for(short event, Clock::time_point deadline) const {
        pollfd watched{socket_, event, 0};
        while (!stopping_ && Clock::now() < deadline) {
            if (poll(&watched, 1, milliseconds_between_checks) > 0) return true;
        }
        return false;
    }

    int socket_;
    const std::atomic<bool>& stopping_;
    Clock::time_point request_deadline_;
    std::string request_;
    std::size_t taken_ = 0;
};

/// While all are busy it accepts no more connections, each of which would take one of the game's descriptors.
class Workers final : public httplib::TaskQueue {
public:
    void enqueue(std::function<void()> job) override {
        std::unique_lock lock(mutex_);
        freed_.wait(lock, [&] { return busy_ < worker_count; });
        ++busy_;
        pool_.enqueue([this, job = std::move(job)] {
            job();
            const std::lock_guard done(mutex_);
            --busy_;
            freed_.notify_one();
        });
    }
    void shutdown() override { pool_.shutdown(); }

private:
    std::mutex mutex_;
    std::condition_variable freed_;
    std::ptrdiff_t busy_ = 0;
    httplib::ThreadPool pool_{worker_count};
};

// A forwarded port has another number, and a name that merely resolves to this machine is what must not pass.
bool names_this_machine(std::string_view host) {
    const std::string_view name = host.substr(0, host.find(':'));
    return (name == loopback || name == "localhost") &&
           host.find_first_not_of("0123456789", name.size() + 1) == std::string_view::npos;
}

// It takes as long wherever they differ.
bool is_same_secret(std::string_view given, std::string_view secret) {
    unsigned difference = given.size() == secret.size() ? 0 : 1;
    for (std::size_t i = 0; i < std::min(given.size(), secret.size()); ++i)
        difference |= static_cast<unsigned char>(given[i] ^ secret[i]);
    return difference == 0;
}

void refuse(Response& response, const RequestError& refusal) {
    response.status = refusal.code;
    response.set_content(to_text(Json{{"error", refusal.text}}), "application/json");
}

class HttpServer final : public inspector::Server, private httplib::Server {
public:
    HttpServer(Session& session, std::string token) : session_(session), token_(std::move(token)) {
        new_task_queue = [] { return new Workers; };
        set_tcp_nodelay(true);
        // In place of the library's SO_REUSEPORT, with which two servers would share a port.
        set_socket_options([](int socket) {
            const int yes = 1;
            setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
            fcntl(socket, F_SETFD, FD_CLOEXEC);
        });
        set_default_headers({{"Cache-Control", "no-store"},
                             {"Content-Security-Policy", content_policy},
                             {"Referrer-Policy", "same-origin"},
                             {"X-Content-Type-Options", "nosniff"}});
        set_pre_routing_handler([this](const Request& request, Response& response) {
            return answering(response, [&] { return route(request, response); }) ? HandlerResponse::Handled
                                                                                 : HandlerResponse::Unhandled;
        });
        Post("/api/command", [this](const Request& request, Response& response) {
            answering(response, [&] {
                session_.command(Json::parse(request.body));
                response.set_content("{}", "application/json");
                return true;
            });
        });
    }
    HttpServer(const HttpServer&) = delete;
    HttpServer& operator=(const HttpServer&) = delete;

    ~HttpServer() override {
        stopping_ = true;
        if (!listener_.joinable()) return;
        while (!is_running() && !has_ended_) std::this_thread::yield();  // Until then, `stop` does nothing.
        stop();
        listener_.join();
    }

    Status open(int port) {
        const int bound = port == 0 ? bind_to_any_port(loopback) : bind_to_port(loopback, port) ? port : -1;
        if (bound < 0) {
            return Error(
                errno == EADDRINUSE
                    ? fmt::format("port {} is in use; choose another, or 0 for any that is free", port)
                    : fmt::format("cannot listen on port {}: {}", port,
                                  std::generic_category().message(errno)));
        }
        ::listen(svr_sock_, SOMAXCONN);  // The library's backlog of 5 is less than a browser opens at once.
        url_ = fmt::format("http://{}:{}/?token={}", loopback, bound, token_);
        // Signals are for the game's own threads. These inherit the mask.
        sigset_t all;
        sigset_t earlier;
        sigfillset(&all);
        pthread_sigmask(SIG_SETMASK, &all, &earlier);
        listener_ = std::thread([this] {
            listen_after_bind();
            has_ended_ = true;
        });
        pthread_sigmask(SIG_SETMASK, &earlier, nullptr);
        return {};
    }

    [[nodiscard]] const std::string& url() const override { return url_; }

private:
    bool process_and_close_socket(int socket) override {
        HttpConnection connection(socket, stopping_);
        // The library trusts ranges, unpacks a body to any size, and packs an answer slowly.
        const auto simplify = [](Request& request) {
            request.ranges.clear();
            request.headers.erase("Accept-Encoding");
            request.headers.erase("Content-Encoding");
        };
        try {
            bool closed = false;
            return process_request(connection, true, closed, simplify);
        } catch (const std::exception&) {
            return false;
        }
    }

    static bool answering(Response& response, const std::function<bool()>& answer) {
        try {
            return answer();
        } catch (const RequestError& refusal) {
            refuse(response, refusal);
        } catch (const Json::exception& malformed) {
            refuse(response, {RequestError::BadRequest, malformed.what()});
        }
        return true;
    }

    void admit(const Request& request) const {
        const std::string host = request.get_header_value("Host");
        if (request.get_header_value_count("Host") != 1 || !names_this_machine(host))
            throw RequestError{RequestError::Forbidden,
                               "the inspector answers only to 127.0.0.1 and localhost"};
        if (request.has_header("Origin") && request.get_header_value("Origin") != "http://" + host)
            throw RequestError{RequestError::Forbidden, "the inspector answers only its own page"};
        if (!is_same_secret(request.get_param_value("token"), token_))
            throw RequestError{RequestError::Forbidden,
                               "the token is wrong or missing; open the address that this run has printed"};
    }

    /// False for a command, whose body has yet to be read.
    bool route(const Request& request, Response& response) {
        constexpr std::string_view api = "/api/";
        admit(request);
        session_.note_visit();
        if (request.method == "POST" && request.path == "/api/command") {
            if (request.get_header_value("Content-Type").starts_with("application/json")) return false;
            throw RequestError{RequestError::BadRequest, "a command must be application/json"};
        }
        if (request.method != "GET" || (request.path != "/" && !request.path.starts_with(api)))
            throw RequestError{RequestError::NotFound, "there is no such thing here"};
        if (request.path == "/") {
            const std::string_view html = *page();
            response.set_content(html.data(), html.size(), "text/html; charset=utf-8");
        } else if (request.path == "/api/events") {
            stream_status(response);
        } else {
            response.set_content(to_text(session_.answer(request.path.substr(api.size()), request.params)),
                                 "application/json");
        }
        return true;
    }

    // Only the latest status is ever sent, so nothing piles up for a slow page.
    void stream_status(Response& response) {
        if (!free_pages_.try_acquire_for(3 * status_interval))
            throw RequestError{RequestError::Busy,
                               fmt::format("at most {} pages can be open at a time", most_pages)};
        const auto send = [this, last = std::string()](std::size_t, httplib::DataSink& sink) mutable {
            if (!last.empty()) std::this_thread::sleep_for(status_interval);
            if (!sink.is_writable()) return false;
            session_.note_visit();
            const std::string event = fmt::format("data: {}\n\n", to_text(session_.board.describe()));
            return std::exchange(last, event) == event || sink.write(event.data(), event.size());
        };
        response.set_chunked_content_provider("text/event-stream", send,
                                              [this](bool) { free_pages_.release(); });
    }

    Session& session_;
    std::string token_;
    std::string url_;
    std::counting_semaphore<most_pages> free_pages_{most_pages};
    std::atomic<bool> stopping_ = false;
    std::atomic<bool> has_ended_ = false;
    std::thread listener_;
};

}  // namespace

Result<std::unique_ptr<Server>> Server::start(Session& session, std::uint16_t port) {
    if (const auto html = page(); !html) return html.error();
    std::array<std::uint64_t, 2> secret{};
    if (getentropy(secret.data(), sizeof secret) != 0)
        return Error("the system gives no random bytes for a token");
    // The library would have the whole process ignore SIGPIPE. A `HttpConnection` never raises it.
    struct sigaction on_broken_pipe {};
    sigaction(SIGPIPE, nullptr, &on_broken_pipe);
    auto server = std::make_unique<HttpServer>(session, fmt::format("{:016x}{:016x}", secret[0], secret[1]));
    sigaction(SIGPIPE, &on_broken_pipe, nullptr);
    if (const Status opened = server->open(port); !opened) return opened.error();
    return std::unique_ptr<Server>(std::move(server));
}

}  // namespace formic::inspector
