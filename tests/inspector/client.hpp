// Stands in for the page, on plain sockets, so that it can misbehave too.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <nlohmann/json.hpp>

namespace formic::testing {

using Json = nlohmann::json;

/// A connection to a port of this machine.
class Socket {
public:
    explicit Socket(std::uint16_t port);
    Socket(const Socket&) = delete;
    Socket& operator=(const Socket&) = delete;
    ~Socket();

    /// False once the server has hung up.
    bool write(std::string_view bytes) const;  // NOLINT(modernize-use-nodiscard)
    /// Up to and with `end`, or else until the server hangs up.
    [[nodiscard]] std::string read(std::string_view end = {}) const;

private:
    int descriptor_;
};

struct Answer {
    int status = 0;  ///< 0 if there was none.
    std::string head;
    std::string body;
};

class Client {
public:
    explicit Client(const std::string& url);

    [[nodiscard]] Answer exchange(std::string_view request) const;
    /// With the token and the usual `Host`. Each of the `headers` ends with its line break.
    [[nodiscard]] std::string request(const std::string& method, const std::string& target,
                                      const std::string& headers = {}) const;
    [[nodiscard]] std::string command(const std::string& body) const;
    [[nodiscard]] Json status() const;

    std::uint16_t port;
    std::string token;
};

}  // namespace formic::testing
