#include <formic/inspector.hpp>

#include "base/platform/float_mode.hpp"
#include "inspector/live.hpp"
#include "inspector/server.hpp"

namespace formic {

struct Inspector::Parts {
    Parts(World& world, const InspectorOptions& options)
        : session(options.title), live(session, world, options.history_megabytes) {}
    Parts(const Parts&) = delete;
    Parts& operator=(const Parts&) = delete;
    ~Parts() { live.detach(); }

    inspector::Session session;
    inspector::Live live;
    std::unique_ptr<inspector::Server> server;
};

Result<Inspector> Inspector::attach(World& world, const InspectorOptions& options, Formats formats) {
    const platform::StandardFloats floats;  // Its threads start in this mode.
    auto parts = std::make_unique<Parts>(world, options);
    parts->session.archive.formats = std::move(formats);
    auto server = inspector::Server::start(parts->session, options.port);
    if (!server) return server.error();
    parts->server = std::move(*server);
    return Inspector(std::move(parts));
}

Inspector::Inspector(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
Inspector::Inspector(Inspector&& other) noexcept = default;
Inspector& Inspector::operator=(Inspector&& other) noexcept = default;
Inspector::~Inspector() = default;

const std::string& Inspector::url() const {
    return parts_->server->url();
}

bool Inspector::poll() {
    const platform::StandardFloats floats;
    return parts_->live.poll();
}

void Inspector::show(const Result<Migration>& reload) {
    parts_->session.board.show_reload(reload);
}

}  // namespace formic
