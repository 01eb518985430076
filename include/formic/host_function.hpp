// Turns the game's lambdas into calls on a batch of agents. Use it through Population::bind and bind_batch.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <formic/result.hpp>
#include <formic/value.hpp>

namespace formic {

/// Where a host function may run.
enum class Threading : std::uint8_t {
    CallingThread,  ///< Only on the thread that calls `tick`, in a repeatable order.
    ThreadSafe,     ///< On any of the world's threads, for several agents at once.
};

namespace detail {

enum class TaskPhase : std::uint8_t { Start, Update, Halt, Suspend, Resume, Save, Load };
struct TaskCall;
struct CollectionShape;

struct Failure {
    std::size_t index = 0;  // Into the agents of a batch.
    Diagnostic diagnostic;
};

struct Batch {
    std::span<const Agent> agents;
    const void* const* arguments = nullptr;  // An array for each argument, in step with `agents`.
    void* results = nullptr;
    TaskCall* tasks = nullptr;  // In step with `agents`. A task has arguments only at its start.
    TaskPhase phase = TaskPhase::Start;
    std::vector<Failure>* failures = nullptr;
    // For a query that returns a list. `results` then has an empty list of this shape for each agent.
    const CollectionShape* result_shape = nullptr;
    mutable std::size_t turns = 0;  // For how many agents `in_turns` has called a function.

    // Faults one of the agents.
    void fail(std::size_t index, Diagnostic diagnostic) const {
        if (failures != nullptr && index < agents.size()) failures->push_back({index, std::move(diagnostic)});
    }
};

// Calls `function(i)` for one agent after another. If it throws, the batch tells for which.
template <class F>
void in_turns(const Batch& batch, const F& function) {
    struct Counter {
        const Batch& batch;
        std::size_t turns = 0;
        ~Counter() { batch.turns = turns; }
    } counter{batch};
    while (counter.turns < batch.agents.size()) function(counter.turns++);
}

struct HostFunction {
    std::vector<Type> arguments;
    std::optional<Type> result;
    std::shared_ptr<void> closure;
    void (*call)(void* closure, const Batch& batch) = nullptr;
    std::optional<std::uint32_t> task_bytes{};  // Set for a task: the size of what each run keeps.
    bool task_updates = true;                   // Whether its handler has an `update`.
    bool task_loads = true;
    Type result_item = Type::Float;  // If `result` is a list.
};

template <class Result, class... Parameters>
struct Signature {};

template <class R, class... P>
Signature<R, std::remove_cvref_t<P>...> signature_of(R (*)(P...));
template <class R, class C, class... P>
Signature<R, std::remove_cvref_t<P>...> signature_of(R (C::*)(P...));
template <class R, class C, class... P>
Signature<R, std::remove_cvref_t<P>...> signature_of(R (C::*)(P...) const);
template <class F>
auto signature_of(const F&) -> decltype(signature_of(&F::operator()));

template <class F, class R, class... P>
HostFunction per_agent(F function, Signature<R, Agent, P...> /*signature*/) {
    HostFunction host{{type_of<P>()...}, std::nullopt, std::make_shared<F>(std::move(function))};
    if constexpr (!std::is_void_v<R>) host.result = type_of<R>();
    host.call = [](void* closure, const Batch& batch) {
        [&]<std::size_t... I>(std::index_sequence<I...>) {
            F& f = *static_cast<F*>(closure);
            in_turns(batch, [&](std::size_t i) {
                if constexpr (std::is_void_v<R>) {
                    f(batch.agents[i], static_cast<const P*>(batch.arguments[I])[i]...);
                } else {
                    static_cast<R*>(batch.results)[i] =
                        f(batch.agents[i], static_cast<const P*>(batch.arguments[I])[i]...);
                }
            });
        }
        (std::index_sequence_for<P...>{});
    };
    return host;
}

// A span of constants is an argument; the one writable span takes the results.
template <class T>
std::span<T> batch_span(const Batch& batch, std::size_t index) {
    if constexpr (std::is_const_v<T>) {
        return {static_cast<T*>(batch.arguments[index]), batch.agents.size()};
    } else {
        return {static_cast<T*>(batch.results), batch.agents.size()};
    }
}

template <class F, class... P>
HostFunction per_batch(F function, Signature<void, std::span<const Agent>, std::span<P>...> /*signature*/) {
    static_assert(
        []<std::size_t... I>(std::index_sequence<I...>) {
            return ((std::is_const_v<P> || I + 1 == sizeof...(P)) && ...);
        }(std::index_sequence_for<P...>{}),
        "arguments are spans of const; only the last span, for the results, may be writable");
    HostFunction host{{}, std::nullopt, std::make_shared<F>(std::move(function))};
    ((std::is_const_v<P> ? host.arguments.push_back(type_of<std::remove_const_t<P>>())
                         : void(host.result = type_of<std::remove_const_t<P>>())),
     ...);
    host.call = [](void* closure, const Batch& batch) {
        [&]<std::size_t... I>(std::index_sequence<I...>) {
            (*static_cast<F*>(closure))(batch.agents, batch_span<P>(batch, I)...);
        }
        (std::index_sequence_for<P...>{});
    };
    return host;
}

}  // namespace detail
}  // namespace formic
