// Host tasks: what a tree starts and then waits for, such as a walk. Use them through Population::bind_task.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>

#include <formic/host_function.hpp>
#include <formic/value.hpp>

namespace formic {

namespace runtime {
class Completions;
}

namespace detail {

/// A run with `Restart` is over, and its node starts another.
enum class TaskResult : std::uint8_t { None, Success, Failure, Restart };

/// One run of a task.
struct TaskRun {
    Agent agent;
    std::uint32_t record = 0;
    std::uint64_t serial = 0;
};

struct TaskCall {
    TaskRun run;
    float dt = 0;
    TaskResult result = TaskResult::None;
    bool took_token = false;
    void* data = nullptr;
    const std::shared_ptr<runtime::Completions>* completions = nullptr;
    std::optional<Value>* value = nullptr;  // Takes what the run returns. Null if nothing wants that.
};

}  // namespace detail

/// Ends one run of a task from any thread, at any time, even after its world is gone. The result counts from
/// the start of the next tick, or from an earlier despawn by the host. It is ignored if the run has ended or
/// been halted by then.
class TaskToken {
public:
    TaskToken() = default;

    void succeed() const { complete(detail::TaskResult::Success); }
    /// For a task that declares `returns`. See `Task::succeed`.
    void succeed(const Value& value) const { complete(detail::TaskResult::Success, value); }
    void fail() const { complete(detail::TaskResult::Failure); }

private:
    template <class Data>
    friend class Task;
    explicit TaskToken(const detail::TaskCall& call) : completions_(*call.completions), run_(call.run) {}
    void complete(detail::TaskResult result, const std::optional<Value>& value = std::nullopt) const;

    std::shared_ptr<runtime::Completions> completions_;
    detail::TaskRun run_;
};

/// One agent's run of a task, for the length of a callback. `Data` is what the run keeps: plain bytes, at
/// most 1,024 of them, that start as `Data{}`.
template <class Data = void>
class Task {
public:
    explicit Task(detail::TaskCall& call) : call_(&call) {}

    [[nodiscard]] Agent agent() const { return call_->run.agent; }
    /// The agent's `dt`.
    [[nodiscard]] float dt() const { return call_->dt; }
    [[nodiscard]] std::add_lvalue_reference_t<Data> data() const { return *static_cast<Data*>(call_->data); }
    [[nodiscard]] TaskToken token() const {
        call_->took_token = true;
        return TaskToken(*call_);
    }

    /// These end the run at once. They count in `start`, `update` and `load` only.
    void succeed() const { call_->result = detail::TaskResult::Success; }
    /// For a task that declares `returns`. An int will do for a float. A node that assigns the value faults
    /// its agent if that is missing or of another type.
    void succeed(const Value& value) const {
        succeed();
        if (call_->value != nullptr) *call_->value = value;
    }
    void fail() const { call_->result = detail::TaskResult::Failure; }
    /// Ends a run that cannot go on, and has its node start another. It counts in `load` only.
    void restart() const { call_->result = detail::TaskResult::Restart; }

private:
    detail::TaskCall* call_;
};

/// The runs of a batch.
template <class Data = void>
class Tasks {
public:
    explicit Tasks(std::span<detail::TaskCall> calls) : calls_(calls) {}

    [[nodiscard]] std::size_t size() const { return calls_.size(); }
    Task<Data> operator[](std::size_t index) const { return Task<Data>(calls_[index]); }

private:
    std::span<detail::TaskCall> calls_;
};

namespace detail {

// A member of the wrong signature fails to compile, rather than never being called.
template <class Handler, class Runs>
void continue_task(Handler& handler, TaskPhase phase, [[maybe_unused]] Runs runs) {
    if constexpr (
        requires { &Handler::update; } || requires { handler.update(runs); }) {
        if (phase == TaskPhase::Update) handler.update(runs);
    }
    if constexpr (
        requires { &Handler::halt; } || requires { handler.halt(runs); }) {
        if (phase == TaskPhase::Halt) handler.halt(runs);
    }
    if constexpr (
        requires { &Handler::suspend; } || requires { handler.suspend(runs); }) {
        if (phase == TaskPhase::Suspend) handler.suspend(runs);
    }
    if constexpr (
        requires { &Handler::resume; } || requires { handler.resume(runs); }) {
        if (phase == TaskPhase::Resume) handler.resume(runs);
    }
    if constexpr (
        requires { &Handler::save; } || requires { handler.save(runs); }) {
        if (phase == TaskPhase::Save) handler.save(runs);
    }
    if constexpr (
        requires { &Handler::load; } || requires { handler.load(runs); }) {
        if (phase == TaskPhase::Load) handler.load(runs);
    }
}

template <class Runs, class Data, class... P, class Handler>
HostFunction task_function(Handler handler) {
    HostFunction host{{type_of<P>()...}, std::nullopt, std::make_shared<Handler>(std::move(handler))};
    host.task_bytes = 0;
    host.task_updates = requires(Handler bound, Runs runs) {
        bound.update(runs);
    };
    host.task_loads = requires(Handler bound, Runs runs) {
        bound.load(runs);
    };
    if constexpr (!std::is_void_v<Data>) {
        static_assert(std::is_trivially_copyable_v<Data> && alignof(Data) <= 8 && sizeof(Data) <= 1024,
                      "a task's data must be plain bytes, at most 1,024 of them and aligned to at most 8");
        host.task_bytes = sizeof(Data);
    }
    return host;
}

template <class Data>
std::span<TaskCall> open_tasks(const Batch& batch) {
    const std::span calls(batch.tasks, batch.agents.size());
    if constexpr (!std::is_void_v<Data>) {
        if (batch.phase != TaskPhase::Start) return calls;
        for (TaskCall& call : calls) new (call.data) Data{};
    }
    return calls;
}

template <class Handler, class Data, class... P>
HostFunction task_handler(Handler handler, Signature<void, Task<Data>, P...> /*start*/) {
    HostFunction host = task_function<Task<Data>, Data, P...>(std::move(handler));
    host.call = [](void* closure, const Batch& batch) {
        [&]<std::size_t... I>(std::index_sequence<I...>) {
            Handler& bound = *static_cast<Handler*>(closure);
            const Tasks<Data> runs(open_tasks<Data>(batch));
            in_turns(batch, [&](std::size_t i) {
                if (batch.phase != TaskPhase::Start) return continue_task(bound, batch.phase, runs[i]);
                bound.start(runs[i], static_cast<const P*>(batch.arguments[I])[i]...);
            });
        }
        (std::index_sequence_for<P...>{});
    };
    return host;
}

template <class Handler, class Data, class... P>
HostFunction task_handler(Handler handler, Signature<void, Tasks<Data>, std::span<const P>...> /*start*/) {
    HostFunction host = task_function<Tasks<Data>, Data, P...>(std::move(handler));
    host.call = [](void* closure, const Batch& batch) {
        [&]<std::size_t... I>(std::index_sequence<I...>) {
            Handler& bound = *static_cast<Handler*>(closure);
            const Tasks<Data> runs(open_tasks<Data>(batch));
            batch.phase == TaskPhase::Start
                ? bound.start(runs, BatchParameter<std::span<const P>>::of(batch, I)...)
                : continue_task(bound, batch.phase, runs);
        }
        (std::index_sequence_for<P...>{});
    };
    return host;
}

}  // namespace detail
}  // namespace formic
