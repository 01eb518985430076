#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include <formic/result.hpp>

namespace formic::inspector {

/// The page as one HTML file. Fails in a build that has none.
Result<std::string_view> page();

class Session;

/// Serves the page and a session to this machine, on threads of its own, for as long as it lasts.
class Server {
public:
    /// With port 0 it takes one that is free.
    static Result<std::unique_ptr<Server>> start(Session& session, std::uint16_t port);

    virtual ~Server() = default;
    [[nodiscard]] virtual const std::string& url() const = 0;
};

}  // namespace formic::inspector
