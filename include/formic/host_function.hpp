// Turns the game's lambdas into calls on a batch of agents. Use it through Population::bind and bind_batch.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <formic/collections.hpp>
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

}  // namespace detail

/// The results of a batch query that gives lists, in step with its agents. Each starts empty, and adding to
/// one that is full faults its agent.
template <class T>
class Lists {
public:
    explicit Lists(const detail::Batch& batch) : batch_(&batch) {}

    [[nodiscard]] std::size_t size() const { return batch_->agents.size(); }
    List<T> operator[](std::size_t index) const { return List<T>(detail::CollectionRef(*batch_, index)); }

private:
    const detail::Batch* batch_;
};

namespace detail {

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

// The item of a list that a query returns as a container or a span.
template <class R>
using ItemOf = std::remove_cvref_t<decltype(*std::declval<const R&>().begin())>;
template <class R>
concept ReturnedList = requires {
    typename ItemOf<R>;
};

template <class R>
void declare_result(HostFunction& host) {
    if constexpr (ReturnedList<R>) {
        host.result = Type::List;
        host.result_item = type_of<ItemOf<R>>();
    } else if constexpr (!std::is_void_v<R>) {
        host.result = type_of<R>();
    }
}

template <class R>
void store_result(const Batch& batch, std::size_t agent, const R& result) {
    if constexpr (ReturnedList<R>) {
        const List<ItemOf<R>> list(CollectionRef(batch, agent));
        for (const ItemOf<R> item : result) {
            if (!list.push_back(item)) return;
        }
    } else {
        static_cast<R*>(batch.results)[agent] = result;
    }
}

// What a parameter of a bound function stands for. `of` gives it for the parameter at `index`.
template <class T>
struct AgentParameter {
    static constexpr bool is_result = false;
    static void declare(HostFunction& host) { host.arguments.push_back(type_of<T>()); }
    static const T& of(const Batch& batch, std::size_t index, std::size_t agent) {
        return static_cast<const T*>(batch.arguments[index])[agent];
    }
};

template <class T>
struct AgentParameter<List<T>> {
    static constexpr bool is_result = true;
    static void declare(HostFunction& host) { declare_result<List<T>>(host); }
    static List<T> of(const Batch& batch, std::size_t /*index*/, std::size_t agent) {
        return Lists<T>(batch)[agent];
    }
};

template <class P>
struct BatchParameter;

// A span of constants is an argument, and a writable one takes the results.
template <class T>
struct BatchParameter<std::span<T>> {
    static constexpr bool is_result = !std::is_const_v<T>;
    static void declare(HostFunction& host) {
        is_result ? declare_result<std::remove_const_t<T>>(host)
                  : host.arguments.push_back(type_of<std::remove_const_t<T>>());
    }
    static std::span<T> of(const Batch& batch, std::size_t index) {
        if constexpr (is_result) {
            return {static_cast<T*>(batch.results), batch.agents.size()};
        } else {
            return {static_cast<T*>(batch.arguments[index]), batch.agents.size()};
        }
    }
};

template <class T>
struct BatchParameter<Lists<T>> {
    static constexpr bool is_result = true;
    static void declare(HostFunction& host) { declare_result<List<T>>(host); }
    static Lists<T> of(const Batch& batch, std::size_t /*index*/) { return Lists<T>(batch); }
};

template <class R, class... Parameters, class F>
HostFunction declare_function(F function) {
    static_assert(
        []<std::size_t... I>(std::index_sequence<I...>) {
            return ((!Parameters::is_result || (std::is_void_v<R> && I + 1 == sizeof...(I))) && ...);
        }(std::index_sequence_for<Parameters...>{}),
        "only the last parameter, of a function that returns nothing, can be a List, Lists or a writable "
        "span");
    HostFunction host{{}, std::nullopt, std::make_shared<F>(std::move(function))};
    declare_result<R>(host);
    (Parameters::declare(host), ...);
    return host;
}

// It lets the function take a `List` or `Lists` by reference too.
template <class F, class... P>
void call_with(F& function, P&&... parameters) {
    function(parameters...);
}

template <class F, class R, class... P>
HostFunction per_agent(F function, Signature<R, Agent, P...> /*signature*/) {
    HostFunction host = declare_function<std::remove_cvref_t<R>, AgentParameter<P>...>(std::move(function));
    host.call = [](void* closure, const Batch& batch) {
        [&]<std::size_t... I>(std::index_sequence<I...>) {
            F& f = *static_cast<F*>(closure);
            in_turns(batch, [&](std::size_t i) {
                if constexpr (std::is_void_v<R>) {
                    call_with(f, batch.agents[i], AgentParameter<P>::of(batch, I, i)...);
                } else {
                    store_result(batch, i, f(batch.agents[i], AgentParameter<P>::of(batch, I, i)...));
                }
            });
        }
        (std::index_sequence_for<P...>{});
    };
    return host;
}

template <class F, class... P>
HostFunction per_batch(F function, Signature<void, std::span<const Agent>, P...> /*signature*/) {
    HostFunction host = declare_function<void, BatchParameter<P>...>(std::move(function));
    host.call = [](void* closure, const Batch& batch) {
        [&]<std::size_t... I>(std::index_sequence<I...>) {
            call_with(*static_cast<F*>(closure), batch.agents, BatchParameter<P>::of(batch, I)...);
        }
        (std::index_sequence_for<P...>{});
    };
    return host;
}

}  // namespace detail
}  // namespace formic
