// What a recording holds. Variables, functions and events go by name, so that it can be replayed with another
// version of a behaviour.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include <formic/population.hpp>

#include "record/output.hpp"
#include "record/recorded_items.hpp"
#include "record/world_digest.hpp"
#include "runtime/agents/host_requests.hpp"
#include "save/saved_world.hpp"

namespace formic::runtime {
namespace act {

struct Write {
    struct Run {
        std::uint32_t gap = 0;  ///< Rows since the end of the run before.
        std::uint32_t rows = 0;
        void fields(auto& io) { io(gap, rows); }
    };
    std::uint32_t population = 0;
    std::string variable;
    Type type = Type::Float;
    std::vector<Run> runs;
    std::string values;
    void fields(auto& io) { io(population, variable, type, runs, values); }
};

struct Create {
    std::uint32_t population = 0;
    std::uint32_t count = 0;
    void fields(auto& io) { io(population, count); }
};

struct Spawn {
    std::uint32_t population = 0;
    std::vector<SavedValue> values;
    std::vector<RecordedCollection> collections{};
    std::uint64_t user_value = 0;
    void fields(auto& io) {
        io(population, values);
        if (io.version() != 1) io(collections, user_value);
    }

    static Spawn of(std::uint32_t population, std::span<const NamedValue> values,
                    const SpawnOptions& options) {
        Spawn spawn{.population = population, .user_value = options.user_value};
        for (const auto& [name, value] : values) spawn.values.push_back({std::string(name), value});
        for (const auto& [name, items] : options.items)
            spawn.collections.push_back({std::string(name), {items}});
        return spawn;
    }
};

struct Despawn {
    Agent agent;
    void fields(auto& io) { io(agent); }
};

struct Start {
    void fields(auto& /*io*/) {}
};

struct Tick {
    double dt = 0;
    void fields(auto& io) { io(dt); }
};

struct Override {
    Agent agent;
    SavedValue param;
    void fields(auto& io) { io(agent, param); }
};

struct SetParam {
    std::uint32_t population = 0;
    SavedValue param;
    void fields(auto& io) { io(population, param); }
};

struct SetGlobal {
    SavedValue global;
    void fields(auto& io) { io(global); }
};

struct Pause {
    Agent agent;
    bool paused = false;
    void fields(auto& io) { io(agent, paused); }
};

struct Pace {
    Agent agent;
    std::uint32_t interval = 1;
    void fields(auto& io) { io(agent, interval); }
};

struct NameSymbol {
    std::string text;
    void fields(auto& io) { io(text); }
};

/// A `HostRequest` other than a spawn or a user value.
struct Request {
    HostRequest::Kind kind = HostRequest::Kind::Send;
    std::uint32_t population = 0;
    Agent agent;
    Agent leader;
    SavedMessage message;
    SavedEventType event_type;
    std::vector<Word> payload;
    void fields(auto& io) { io(kind, population, agent, leader, message, event_type, payload); }

    static Request of(const HostRequest& request, const EventTypes& event_types,
                      std::span<const Word> payload);
};

/// A token has ended a task.
struct Complete {
    Agent agent;
    std::uint32_t task = 0;  ///< Its place in `tasks_of` the agent.
    bool succeeded = false;
    std::optional<Value> value{};
    void fields(auto& io) {
        io(agent, task, succeeded);
        if (io.version() != 1) io(value);
    }
};

/// A host function is called. What it did follows, up to its `Return`.
struct Call {
    std::uint32_t population = 0;
    std::string function;
    detail::TaskPhase phase = detail::TaskPhase::Start;
    std::vector<std::uint32_t> rows;
    std::vector<std::uint32_t> arguments{};  ///< A digest for each row, if it has any.
    void fields(auto& io) { io(population, function, phase, rows, arguments); }

    static Call of(const HostDeclaration& function, const detail::Batch& batch);
};

struct Return {
    std::string results;  ///< Those of a query as they lie in memory, or a byte for each run of a task.
    std::vector<std::optional<Value>> values{};  ///< One for each run of a task, if any has given a value.
    void fields(auto& io) {
        io(results);
        if (io.version() != 1) io(values);
    }
};

/// The host function that is being called faults an agent.
struct Fail {
    std::uint32_t index = 0;  ///< Into the rows of the call.
    std::string text;
    std::string file;
    std::uint32_t line = 0;
    void fields(auto& io) { io(index, text, file, line); }
};

struct Restart {
    Agent agent;
    void fields(auto& io) { io(agent); }
};

/// A `Write` to a list or a map.
struct WriteItems {
    struct Row {
        std::uint32_t row = 0;
        RecordedItems items;
        void fields(auto& io) { io(row, items); }
    };
    std::uint32_t population = 0;
    std::string variable;
    std::vector<Row> rows{};
    void fields(auto& io) { io(population, variable, rows); }
};

struct SetParamItems {
    std::uint32_t population = 0;
    Agent agent;  ///< `none` for all that do not override it.
    RecordedCollection param;
    void fields(auto& io) { io(population, agent, param); }
};

struct SetGlobalItems {
    RecordedCollection global;
    void fields(auto& io) { io(global); }
};

/// What the query that is being called gives, if that is a list for each of its rows.
struct GiveLists {
    std::vector<RecordedItems> lists;
    void fields(auto& io) { io(lists); }
};

/// Of the flag `Variable::given`, by which an agent keeps a default in place of its `initial`.
struct SetGiven {
    Agent agent;
    std::string variable;
    bool given = false;
    void fields(auto& io) { io(agent, variable, given); }
};

struct SetUserValue {
    Agent agent;
    std::uint64_t value = 0;
    void fields(auto& io) { io(agent, value); }
};

}  // namespace act

using Act =
    std::variant<act::Write, act::Create, act::Spawn, act::Despawn, act::Start, act::Tick, act::Override,
                 act::SetParam, act::SetGlobal, act::Pause, act::Pace, act::NameSymbol, act::Request,
                 act::Complete, act::Call, act::Return, act::Fail, act::Restart, act::WriteItems,
                 act::SetParamItems, act::SetGlobalItems, act::GiveLists, act::SetGiven, act::SetUserValue>;

/// The acts up to the end of a tick, and what they led to.
struct Passage {
    std::vector<Act> acts;
    WorldDigest outcome;  ///< `against` the one before, since the latest keyframe.
    Output output{};
    void fields(auto& io) {
        io(acts, outcome);
        if (io.version() != 1) io(output);
    }
};

struct Keyframe {
    struct File {
        std::string path;
        std::string name;
        std::string text;
        void fields(auto& io) { io(path, name, text); }
    };
    struct Function {
        std::string name;
        bool thread_safe = false;
        void fields(auto& io) { io(name, thread_safe); }
    };
    /// As an `Origin`.
    struct Source {
        std::vector<File> files;
        std::uint32_t given = 0;
        std::uint32_t own = 0;
        bool on_disk = false;
        void fields(auto& io) { io(files, given, own, on_disk); }
    };
    struct Behavior {
        Source source;
        std::vector<Function> bound;
        void fields(auto& io) { io(source, bound); }
    };

    std::vector<Behavior> behaviors;
    SavedWorld world;
    std::uint64_t hash = 0;  ///< The world's. It is 0 in a jump, where there is nothing to compare.
    void fields(auto& io) {
        io(behaviors, world);
        if (io.version() != 1) io(hash);
    }
};

}  // namespace formic::runtime
