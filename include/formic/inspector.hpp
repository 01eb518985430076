// It needs the target formic::inspector.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include <formic/format.hpp>
#include <formic/result.hpp>
#include <formic/saving.hpp>
#include <formic/world.hpp>

namespace formic {

struct InspectorOptions {
    std::string title = "game";
    std::uint16_t port = 0;  ///< 0 takes one that is free.
    /// The disk space for recording the recent past, in temporary files. With 0 it records nothing.
    std::uint32_t history_megabytes = 512;
};

/// Shows a world in a browser on the same machine. It has threads of its own, but touches the world only in
/// the calls below and in its destructor.
class Inspector {
public:
    /// The world must stay where it is, and outlive the inspector. `formats` are for replaying its past.
    static Result<Inspector> attach(World& world, const InspectorOptions& options = {},
                                    Formats formats = linked_formats());

    Inspector(Inspector&& other) noexcept;
    Inspector& operator=(Inspector&& other) noexcept;
    ~Inspector();

    /// The address to open. Whoever has it can read and change the world.
    [[nodiscard]] const std::string& url() const;

    /// Call it before each tick, and leave the tick out if it gives false: the page has paused the world. Go
    /// on calling it meanwhile. It never waits for the page.
    [[nodiscard]] bool poll();
    /// Shows on the chart what `Watcher::poll` or `World::reload` has given.
    void show(const Result<Migration>& reload);

private:
    struct Parts;
    explicit Inspector(std::unique_ptr<Parts> parts);
    std::unique_ptr<Parts> parts_;
};

}  // namespace formic
