// Queries, actions and tasks that the game supplies as C functions.
#include "base/collection.hpp"
#include "conversions.hpp"
#include "hosted_world.hpp"
#include "runtime/world/tool_access.hpp"

using namespace formic;
using namespace formic::c;

namespace {

using detail::TaskPhase;
using detail::TaskResult;

constexpr std::size_t most_task_bytes = 1024;

struct BoundTask {
    formic_task_handler handler;
    HostedWorld* world;
};

/// A callback that is under way on this thread.
class OpenBatch {
public:
    OpenBatch(const detail::Batch& batch, formic_task* tasks)
        : shown{static_cast<std::uint32_t>(batch.agents.size()),
                reinterpret_cast<const formic_agent*>(batch.agents.data()),
                batch.arguments,
                batch.result_shape == nullptr ? batch.results : nullptr,
                tasks,
                batch.result_shape != nullptr ? batch.result_shape->capacity : 0},
          batch_(batch),
          outer_(std::exchange(innermost, this)) {}
    OpenBatch(const OpenBatch&) = delete;
    OpenBatch& operator=(const OpenBatch&) = delete;
    ~OpenBatch() { innermost = outer_; }

    /// It goes by the agents' array, since some languages hand their callbacks a copy of the struct.
    /// It refuses an index that the batch lacks.
    static const detail::Batch& behind(const formic_batch& given, std::uint32_t index) {
        const OpenBatch* open = innermost;
        while (open != nullptr && open->shown.agents != given.agents) open = open->outer_;
        if (open == nullptr)
            refuse(FORMIC_STALE_HANDLE, "the batch is not that of a callback on this thread");
        if (index >= open->batch_.agents.size())
            refuse(FORMIC_INVALID_ARGUMENT, "the batch has no agent " + std::to_string(index));
        return open->batch_;
    }

    const formic_batch shown;

private:
    static inline thread_local const OpenBatch* innermost = nullptr;
    const detail::Batch& batch_;
    const OpenBatch* outer_;
};

void call_function(void* closure, const detail::Batch& batch) {
    const auto& function = *static_cast<const formic_host_function*>(closure);
    const OpenBatch open(batch, nullptr);
    function.call(function.user, &open.shown);
    if (function.result != FORMIC_TYPE_BOOL) return;
    for (formic_bool& flag : std::span(static_cast<formic_bool*>(batch.results), batch.agents.size()))
        flag = flag != 0;
}

formic_callback callback_for(const formic_task_handler& handler, TaskPhase phase) {
    switch (phase) {
    case TaskPhase::Start: return handler.start;
    case TaskPhase::Update: return handler.update;
    case TaskPhase::Halt: return handler.halt;
    case TaskPhase::Suspend: return handler.suspend;
    case TaskPhase::Resume: return handler.resume;
    case TaskPhase::Save: return handler.save;
    case TaskPhase::Load: break;
    }
    return handler.load;
}

TaskResult result_from_c(formic_task_result result, TaskPhase phase) {
    switch (result) {
    case FORMIC_TASK_RUNNING: return TaskResult::None;
    case FORMIC_TASK_SUCCESS: return TaskResult::Success;
    case FORMIC_TASK_RESTART: return phase == TaskPhase::Load ? TaskResult::Restart : TaskResult::None;
    default: return TaskResult::Failure;
    }
}

void call_task(void* closure, const detail::Batch& batch) {
    const auto& [handler, world] = *static_cast<const BoundTask*>(closure);
    const formic_callback callback = callback_for(handler, batch.phase);
    if (callback == nullptr) return;

    // The memory is kept for the next call. It is taken out meanwhile, as a callback may tick another world.
    auto& spare = per_thread<std::vector<formic_task>>();
    std::vector<formic_task> tasks = std::exchange(spare, {});
    tasks.clear();
    for (const detail::TaskCall& call : std::span(batch.tasks, batch.agents.size())) {
        if (batch.phase == TaskPhase::Start) std::memset(call.data, 0, handler.data_bytes);
        tasks.push_back({call.data, world->token_for(call), call.dt, FORMIC_TASK_RUNNING});
    }
    const OpenBatch open(batch, tasks.data());
    callback(handler.user, &open.shown);
    for (std::size_t i = 0; i < tasks.size(); ++i) {
        // Nothing shows whether the game has copied a token. It must have, if nothing else can end the run.
        batch.tasks[i].took_token = handler.update == nullptr;
        batch.tasks[i].result = result_from_c(tasks[i].result, batch.phase);
    }
    spare = std::move(tasks);
}

/// Binds a function after adding what its C description says of its arguments and threading.
template <class Description>
formic_status bind_described(formic_population population, const char* name, const Description& description,
                             detail::HostFunction function) {
    for (const formic_type type : required(description.arguments, description.argument_count, "arguments"))
        function.arguments.push_back(type_from_c(type));
    const bool thread_safe = description.threading == FORMIC_THREAD_SAFE;
    if (!thread_safe && description.threading != FORMIC_CALLING_THREAD)
        refuse(FORMIC_INVALID_ARGUMENT, "'threading' cannot be " + std::to_string(description.threading));
    return status_of(runtime::bind(idle_population(population), required_text(name, "name"),
                                   std::move(function),
                                   thread_safe ? Threading::ThreadSafe : Threading::CallingThread));
}

}  // namespace

formic_status formic_population_bind_batch(formic_population population, const char* name,
                                           const formic_host_function* function) {
    return guarded([&] {
        const auto given = read_sized(&required(function, "function"), &formic_host_function::reserved);
        if (given.call == nullptr) refuse_null("call");
        if (given.reserved != 0 || given.reserved_too != 0)
            refuse(FORMIC_INVALID_ARGUMENT, "'reserved' must be 0");
        detail::HostFunction bound{.closure = std::make_shared<formic_host_function>(given),
                                   .call = call_function};
        if (given.result == FORMIC_TYPE_LIST) {
            if (given.result_item == FORMIC_TYPE_NONE)
                refuse(FORMIC_INVALID_ARGUMENT, "a query that gives a list needs 'result_item'");
            bound.result = Type::List;
            bound.result_item = type_from_c(given.result_item);
        } else if (given.result != FORMIC_TYPE_NONE) {
            bound.result = type_from_c(given.result);
        }
        return bind_described(population, name, given, std::move(bound));
    });
}

formic_status formic_population_bind_task(formic_population population, const char* name,
                                          const formic_task_handler* handler) {
    return guarded([&] {
        const auto given = read_sized(&required(handler, "handler"), &formic_task_handler::load);
        if (given.start == nullptr) refuse_null("start");
        if (given.data_bytes > most_task_bytes)
            refuse(FORMIC_INVALID_ARGUMENT, "a task keeps at most 1,024 bytes of data");
        return bind_described(
            population, name, given,
            {.closure = std::make_shared<BoundTask>(BoundTask{given, &world_of(population)}),
             .call = call_task,
             .task_bytes = static_cast<std::uint32_t>(given.data_bytes),
             .task_updates = given.update != nullptr,
             .task_loads = given.load != nullptr});
    });
}

formic_status formic_population_prepare_for(formic_population population, formic_program later) {
    return guarded([&] { return status_of(idle_population(population).prepare_for(program_of(later))); });
}

formic_status formic_batch_assign(const formic_batch* batch, uint32_t index, const void* items,
                                  uint32_t count) {
    return guarded([&]() -> formic_status {
        const detail::Batch& open = OpenBatch::behind(required(batch, "batch"), index);
        if (open.result_shape == nullptr) refuse(FORMIC_FAILED, "the function does not give a list");
        if (items == nullptr && count > 0) refuse_null("items");
        if (detail::CollectionRef(open, index).assign(nullptr, items, count)) return FORMIC_OK;
        return report(FORMIC_FAILED, Error("there are more items than 'result_capacity'"));
    });
}

formic_status formic_batch_fail(const formic_batch* batch, uint32_t index, const char* text) {
    return guarded([&] {
        const detail::Batch& open = OpenBatch::behind(required(batch, "batch"), index);
        open.fail(index, {std::string(required_text(text, "text"))});
    });
}

formic_status formic_batch_succeed_with(const formic_batch* batch, uint32_t index,
                                        const formic_value* value) {
    return guarded([&] {
        const detail::Batch& open = OpenBatch::behind(required(batch, "batch"), index);
        if (open.tasks == nullptr) refuse(FORMIC_FAILED, "the function is not a task");
        formic_task& shown = required(batch->tasks, open.agents.size(), "tasks")[index];
        Task<>(open.tasks[index]).succeed(from_c(required(value, "value")));
        shown.result = FORMIC_TASK_SUCCESS;
    });
}

formic_status formic_task_token_succeed(const formic_task_token* token) {
    return guarded([&] { HostedWorld::complete(required(token, "token"), TaskResult::Success); });
}

formic_status formic_task_token_succeed_with(const formic_task_token* token, const formic_value* value) {
    return guarded([&] {
        HostedWorld::complete(required(token, "token"), TaskResult::Success,
                              from_c(required(value, "value")));
    });
}

formic_status formic_task_token_fail(const formic_task_token* token) {
    return guarded([&] { HostedWorld::complete(required(token, "token"), TaskResult::Failure); });
}
