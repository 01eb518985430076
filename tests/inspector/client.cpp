#include "inspector/client.hpp"

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>

namespace formic::testing {

Socket::Socket(std::uint16_t port) : descriptor_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
    if (connect(descriptor_, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
        shutdown(descriptor_, SHUT_RDWR);
}

Socket::~Socket() {
    close(descriptor_);
}

bool Socket::write(std::string_view bytes) const {
    return send(descriptor_, bytes.data(), bytes.size(), MSG_NOSIGNAL) == static_cast<ssize_t>(bytes.size());
}

std::string Socket::read(std::string_view end) const {
    std::string text;
    std::array<char, 65536> bytes{};
    while (end.empty() || text.find(end) == std::string::npos) {
        const ssize_t count = recv(descriptor_, bytes.data(), bytes.size(), 0);
        if (count <= 0) break;
        text.append(bytes.data(), static_cast<std::size_t>(count));
    }
    return end.empty() || text.find(end) == std::string::npos ? text
                                                              : text.substr(0, text.find(end) + end.size());
}

Client::Client(const std::string& url)
    : port(static_cast<std::uint16_t>(std::stoi(url.substr(url.rfind(':') + 1)))),
      token(url.substr(url.find('=') + 1)) {}

Answer Client::exchange(std::string_view request) const {
    const Socket socket(port);
    socket.write(request);
    const std::string text = socket.read();
    const std::size_t gap = text.find("\r\n\r\n");
    if (gap == std::string::npos) return {};
    return {std::stoi(text.substr(text.find(' '))), text.substr(0, gap), text.substr(gap + 4)};
}

std::string Client::request(const std::string& method, const std::string& target,
                            const std::string& headers) const {
    return method + ' ' + target + (target.find('?') == std::string::npos ? '?' : '&') + "token=" + token +
           " HTTP/1.1\r\nHost: 127.0.0.1:" + std::to_string(port) + "\r\n" + headers + "\r\n";
}

std::string Client::command(const std::string& body) const {
    return request(
               "POST", "/api/command",
               "Content-Type: application/json\r\nContent-Length: " + std::to_string(body.size()) + "\r\n") +
           body;
}

Json Client::status() const {
    const Socket socket(port);
    socket.write(request("GET", "/api/events"));
    const std::string text = socket.read("\n\n");
    return Json::parse(text.substr(text.find('{')));
}

}  // namespace formic::testing
