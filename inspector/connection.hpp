#pragma once

#include <atomic>
#include <chrono>

#include <httplib.h>

namespace formic::inspector {

/// The socket of one request. The library's own would take headers without end, and wait for ever on a client
/// that keeps trickling. This one also gives up at once when the server stops.
class Connection final : public httplib::Stream {
public:
    /// It closes the socket in the end.
    Connection(int socket, const std::atomic<bool>& stopping);
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;
    ~Connection() override;

    ssize_t read(char* bytes, size_t size) override;
    ssize_t write(const char* bytes, size_t size) override;
    [[nodiscard]] bool is_readable() const override { return true; }
    /// False once the client has gone.
    [[nodiscard]] bool is_writable() const override;
    void get_remote_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
    void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
    [[nodiscard]] int socket() const override { return socket_; }

private:
    using Clock = std::chrono::steady_clock;

    [[nodiscard]] bool wait_for(short event, Clock::time_point deadline) const;

    int socket_;
    const std::atomic<bool>& stopping_;
    Clock::time_point request_deadline_;
    std::string request_;
    std::size_t taken_ = 0;
};

}  // namespace formic::inspector
