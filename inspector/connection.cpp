#include "inspector/connection.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>

namespace formic::inspector {
namespace {

constexpr std::size_t longest_request = 64 << 10;
constexpr std::chrono::seconds patience{5};
constexpr int milliseconds_between_checks = 50;

}  // namespace

Connection::Connection(int socket, const std::atomic<bool>& stopping)
    : socket_(socket), stopping_(stopping), request_deadline_(Clock::now() + patience) {
    fcntl(socket, F_SETFD, FD_CLOEXEC);
}

Connection::~Connection() {
    shutdown(socket_, SHUT_WR);
    // Closing with bytes unread resets the connection, and the client could lose its answer.
    const Clock::time_point deadline = Clock::now() + std::chrono::milliseconds(milliseconds_between_checks);
    std::array<char, 4096> unread{};
    while (wait_for(POLLIN, deadline) && recv(socket_, unread.data(), unread.size(), MSG_DONTWAIT) > 0) {
    }
    close(socket_);
}

bool Connection::wait_for(short event, Clock::time_point deadline) const {
    pollfd watched{socket_, event, 0};
    while (!stopping_ && Clock::now() < deadline) {
        if (poll(&watched, 1, milliseconds_between_checks) > 0) return true;
    }
    return false;
}

ssize_t Connection::read(char* bytes, size_t size) {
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

ssize_t Connection::write(const char* bytes, size_t size) {
    const Clock::time_point deadline = Clock::now() + patience;
    for (std::size_t sent = 0; sent < size;) {
        if (!wait_for(POLLOUT, deadline)) return -1;
        const ssize_t count = send(socket_, bytes + sent, size - sent, MSG_DONTWAIT | MSG_NOSIGNAL);
        if (count < 0 && errno != EAGAIN) return -1;
        sent += static_cast<std::size_t>(std::max<ssize_t>(count, 0));
    }
    return static_cast<ssize_t>(size);
}

bool Connection::is_writable() const {
    pollfd watched{socket_, POLLRDHUP, 0};
    return !stopping_ && poll(&watched, 1, 0) == 0;
}

}  // namespace formic::inspector
