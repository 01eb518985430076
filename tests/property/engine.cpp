#include "property/engine.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <type_traits>

#include <fmt/format.h>

#include <formic/load.hpp>

#include "base/types.hpp"
#include "property/vocabulary.hpp"
#include "runtime/world/tool_access.hpp"
#include "support/shuffling_executor.hpp"

namespace formic::property {
namespace {

template <class R, class... P>
void bind_logger(Population& population, CallLog& log, const Setup& setup, const char* name,
                 R (* /*signature*/)(P...)) {
    const auto one = [&log, function = Symbol(name)](Agent caller, P... arguments) -> R {
        const std::array<Value, sizeof...(P)> values{arguments...};
        if constexpr (std::is_void_v<R>) {
            log.call(caller, function, values, std::nullopt);
        } else {
            return log.call(caller, function, values, type_of<R>()).template as<R>().value();
        }
    };
    if (!setup.batches) {
        population.bind(name, one, setup.threading);
    } else if constexpr (std::is_void_v<R>) {
        const auto many = [one](std::span<const Agent> callers, std::span<const P>... arguments) {
            for (std::size_t i = 0; i < callers.size(); ++i) one(callers[i], arguments[i]...);
        };
        population.bind_batch(name, many, setup.threading);
    } else {
        const auto many = [one](std::span<const Agent> callers, std::span<const P>... arguments,
                                std::span<R> results) {
            for (std::size_t i = 0; i < callers.size(); ++i) results[i] = one(callers[i], arguments[i]...);
        };
        population.bind_batch(name, many, setup.threading);
    }
}

template <class T>
void bind_list_logger(Population& population, CallLog& log, const Setup& setup, const char* name,
                      T (* /*signature*/)(T)) {
    const auto query = [&log, function = Symbol(name)](Agent caller, T argument) {
        std::vector<T> items;
        for (const Value& item : log.call_for_list(caller, function, argument))
            items.push_back(item.as<T>().value());
        return items;
    };
    const auto many = [query](std::span<const Agent> callers, std::span<const T> arguments,
                              Lists<T> results) {
        for (std::size_t i = 0; i < callers.size(); ++i) {
            for (const T& item : query(callers[i], arguments[i])) results[i].push_back(item);
        }
    };
    setup.batches ? population.bind_batch(name, many, setup.threading)
                  : population.bind(name, query, setup.threading);
}

template <class Data, class... P>
struct TaskPlayer {
    using Phase = reference::Phase;

    void start(Task<Data> task, P... arguments) const {
        play(task, Phase::Start, std::array<Value, sizeof...(P)>{arguments...});
    }
    void update(Task<Data> task) const { play(task, Phase::Update); }
    void halt(Task<Data> task) const { play(task, Phase::Halt); }
    void suspend(Task<Data> task) const { play(task, Phase::Suspend); }
    void resume(Task<Data> task) const { play(task, Phase::Resume); }

    // The two undo each other, so a `save` that is not on a copy, or that is left out, shows.
    void save(Task<Data> task) const {
        if constexpr (!std::is_void_v<Data>) task.data().calls = -task.data().calls;
    }
    void load(Task<Data> task) const {
        save(task);
        log->tasks_of(task.agent()).load(describe(task, Phase::Resume, {}));
    }

    void play(Task<Data> task, Phase phase, std::span<const Value> arguments = {}) const {
        end(task, log->call(describe(task, phase, arguments)));
    }

    [[nodiscard]] reference::TaskCall describe(Task<Data> task, Phase phase,
                                               std::span<const Value> arguments) const {
        reference::TaskCall call{phase, task.agent(), function, arguments, task.dt()};
        if constexpr (!std::is_void_v<Data>) call.data = &task.data();
        call.token = [token = task.token()](const reference::Answer& answer) { end(token, answer); };
        return call;
    }

    template <class Handle>
    static void end(const Handle& handle, const reference::Answer& answer) {
        const auto& [outcome, value] = answer;
        if (outcome == reference::Outcome::Success) value ? handle.succeed(*value) : handle.succeed();
        if (outcome == reference::Outcome::Failure) handle.fail();
    }

    CallLog* log;
    Symbol function;
};

template <class Data, class... P>
struct BatchPlayer {
    using Phase = reference::Phase;

    void start(Tasks<Data> tasks, std::span<const P>... arguments) const {
        for (std::size_t i = 0; i < tasks.size(); ++i) one.start(tasks[i], arguments[i]...);
    }
    void update(Tasks<Data> tasks) const { play(tasks, Phase::Update); }
    void halt(Tasks<Data> tasks) const { play(tasks, Phase::Halt); }
    void suspend(Tasks<Data> tasks) const { play(tasks, Phase::Suspend); }
    void resume(Tasks<Data> tasks) const { play(tasks, Phase::Resume); }
    void save(Tasks<Data> tasks) const {
        for (std::size_t i = 0; i < tasks.size(); ++i) one.save(tasks[i]);
    }
    void load(Tasks<Data> tasks) const {
        for (std::size_t i = 0; i < tasks.size(); ++i) one.load(tasks[i]);
    }

    void play(Tasks<Data> tasks, Phase phase) const {
        for (std::size_t i = 0; i < tasks.size(); ++i) one.play(tasks[i], phase);
    }

    TaskPlayer<Data, P...> one;
};

template <class... P>
void bind_player(Population& population, CallLog& log, const Setup& setup, const char* name,
                 void (* /*signature*/)(P...)) {
    using Data = std::conditional_t<sizeof...(P) == 0, void, reference::TaskData>;
    const TaskPlayer<Data, P...> one{&log, Symbol(name)};
    setup.batches ? population.bind_task(name, BatchPlayer<Data, P...>{one}, setup.threading)
                  : population.bind_task(name, one, setup.threading);
}

template <class R, class... P>
std::string declaration(const char* name, std::string_view kind, R (* /*signature*/)(P...)) {
    std::string arguments;
    ((arguments += fmt::format("{}, ", name_of(type_of<P>()))), ...);
    if constexpr (std::is_void_v<R>) {
        return fmt::format("  {}: {{{}: [{}]}}\n", name, kind, arguments);
    } else {
        return fmt::format("  {}: {{query: [{}], returns: {}}}\n", name, arguments, name_of(type_of<R>()));
    }
}

// A later version of a behaviour may declare any of them.
const Program& all_host_functions() {
    static const Program program = [] {
        std::string text = fmt::format("behavior: bug\nenums: {{hue: [{}]}}\nhost:\n{}",
                                       fmt::join(hues, ", "), archetype_queries);
        for_each_host_function(
            [&](const char* name, auto signature) { text += declaration(name, "action", signature); });
        for_each_task(
            [&](const char* name, auto signature) { text += declaration(name, "task", signature); });
        return *load_text({"game.yaml", text});
    }();
    return program;
}

template <class... T>
void write_column_of_any(Population& population, std::string_view name, std::span<const Value> values) {
    const auto write = [&]<class U>(std::type_identity<U>) {
        if (values.front().type() != type_of<U>()) return;
        const std::span<U> column = population.column<U>(name)->span();
        for (std::size_t row = 0; row < values.size(); ++row) column[row] = values[row].as<U>().value();
    };
    (write(std::type_identity<T>{}), ...);
}

}  // namespace

std::string Setup::describe() const {
    return fmt::format("{} vectors, {} threads{}{}, bound per {}",
                       vector_target ? runtime::vector_target_name(*vector_target) : "the best", threads,
                       shuffled_jobs ? ", shuffled jobs" : "",
                       threading == Threading::ThreadSafe ? ", thread-safe host" : "",
                       batches ? "batch" : "agent");
}

Engine::Engine(const Setup& chosen, std::uint64_t seed, std::span<const LoadedBehavior> behaviors)
    : setup(chosen),
      executor(setup.shuffled_jobs ? std::make_unique<testing::ShufflingExecutor>() : nullptr),
      world({.seed = seed, .threads = setup.threads, .executor = executor.get()}),
      populations(behaviors.size()),
      logs(behaviors.size()) {
    if (setup.vector_target) runtime::use_vector_target(world, *setup.vector_target);
    world.set_tracing(setup.tracing);
    for (const char* text : symbols) static_cast<void>(*world.symbol(text));
    for (std::size_t turn = 0; turn < behaviors.size(); ++turn) {
        const std::size_t i = setup.adds_backwards ? behaviors.size() - 1 - turn : turn;
        populations[i] = &*world.add(behaviors[i].program);
        *populations[i]->prepare_for(all_host_functions());
        bind(i);
    }
}

// A refusal fails the tick.
void Engine::bind(std::size_t population) {
    const auto bind_plain = [&](const char* name, auto signature) {
        bind_logger(*populations[population], logs[population], setup, name, signature);
    };
    for_each_host_function(bind_plain);
    for_each_archetype_query(bind_plain, [&](const char* name, auto signature) {
        bind_list_logger(*populations[population], logs[population], setup, name, signature);
    });
    for_each_task([&](const char* name, auto signature) {
        bind_player(*populations[population], logs[population], setup, name, signature);
    });
}

Status Engine::send(std::size_t population, std::optional<Agent> receiver, const Letter& letter) {
    Population& agents = *populations[population];
    const EventId event = *agents.event(letter.event);
    return receiver ? agents.send(*receiver, event, letter.fields, letter.options)
                    : agents.broadcast(event, letter.fields, letter.options);
}

void Engine::add_in_place(std::size_t population, Agent agent, Agent key, std::int32_t item) {
    Population& agents = *populations[population];
    if (const auto lists = agents.list_column<std::int32_t>("iLi")) (*lists)[agent].push_back(item);
    if (const auto maps = agents.map_column<Agent, float>("iMaf"))
        (*maps)[agent].set(key, static_cast<float>(item));
}

Status Engine::cancel(std::size_t population, Agent receiver, const std::string& event) {
    return populations[population]->cancel(receiver, *populations[population]->event(event));
}

bool has_tasks(const model::Behavior& behavior) {
    return std::ranges::count(behavior.host, model::HostFunction::Kind::Task, &model::HostFunction::kind) > 0;
}

void write_column(Population& population, std::string_view name, std::span<const Value> values) {
    if (!values.empty())
        write_column_of_any<float, int, bool, Vec2, Vec3, Agent, Symbol, Moment>(population, name, values);
}

}  // namespace formic::property
