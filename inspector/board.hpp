// What every open page is told without asking.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include <formic/saving.hpp>

#include "inspector/json.hpp"

namespace formic::inspector {

struct Breakpoint {
    std::uint64_t id = 0;
    std::string behavior;
    std::optional<std::string> state;
    std::optional<std::string> condition;
    Agent agent;
    std::string agent_name;
    std::uint64_t hits = 0;
    std::string error;
};

struct Hit {
    std::uint64_t breakpoint = 0;
    Agent agent;
    std::string agent_name;
    std::uint64_t tick = 0;
};

struct Notice {
    enum class Kind : std::uint8_t { Reload, Check, Fault, Scenario };
    enum class Severity : std::uint8_t { Info, Warning, Error };

    Kind kind = Kind::Reload;
    Severity severity = Severity::Error;
    Diagnostic diagnostic;
    std::string behavior;
    std::optional<std::string> state;
    Agent agent;
    std::string agent_name;
    // The board sets these.
    std::uint64_t id = 0;
    std::uint64_t tick = 0;
};

/// Where a session stands.
struct Standing {
    bool live = false;
    bool paused = false;
    bool at_rest = false;  ///< It is paused, or has had no tick of late.
    std::uint64_t tick = 0;
    double time = 0;
    std::uint64_t first_tick = 0;
    std::string past_note;
    std::optional<double> speed;
    std::uint64_t revision = 0;
    std::uint64_t rewinds = 0;  ///< How often the world has gone back in time.
    std::shared_ptr<const std::vector<Breakpoint>> breakpoints = std::make_shared<std::vector<Breakpoint>>();
    std::optional<Hit> hit;
};

/// Threads can share it, and none holds it for longer than a copy takes.
class Board {
public:
    explicit Board(std::string title) : title_(std::move(title)) {}

    void set(const Standing& standing);
    Standing standing();

    /// The oldest of its kind makes room, if there are many.
    void add(Notice notice);
    void replace(Notice::Kind kind, std::vector<Notice> notices);
    void show_reload(const Result<Migration>& outcome);

    /// Gives a `Status`.
    Json describe();

private:
    void post(Notice::Kind kind, std::size_t kept, std::vector<Notice> notices);

    std::string title_;
    std::mutex mutex_;
    Standing standing_;
    std::shared_ptr<const std::vector<Notice>> notices_ = std::make_shared<std::vector<Notice>>();
    std::uint64_t last_id_ = 0;
};

}  // namespace formic::inspector
