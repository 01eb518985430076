#include "hosted_world.hpp"

#include <bit>

namespace formic::c {
namespace {

/// What is in a `formic_task_token`. It owns nothing, so a game has none to free.
struct TokenFields {
    std::uint64_t world;
    std::uint64_t serial;
    Agent agent;
    std::uint32_t record;
    std::uint32_t era;
};

}  // namespace

HostedWorld::HostedWorld(const formic_world_options& options)
    : executor_(options.executor),
      allocator_(options.allocator),
      engine_({.seed = options.seed,
               .threads = options.threads,
               .executor = executor_.run != nullptr ? static_cast<Executor*>(this) : nullptr,
               .allocator = allocator_.allocate != nullptr ? static_cast<Allocator*>(this) : nullptr}) {}

formic_world HostedWorld::make(const formic_world_options& options) {
    if ((options.allocator.allocate == nullptr) != (options.allocator.deallocate == nullptr))
        refuse(FORMIC_INVALID_ARGUMENT, "an allocator needs both 'allocate' and 'deallocate'");
    std::unique_ptr<HostedWorld> world(new HostedWorld(options));
    std::uint64_t& id = world->id_;
    id = adopt(Kind::World, std::move(world));
    return {id};
}

HostedWorld::~HostedWorld() {
    for (const auto& [key, part] : parts_) {
        if (part.id != 0) Handles::remove(part.kind, part.id);
    }
}

std::uint64_t HostedWorld::id_of(const void* key, const WorldPart& part) {
    const std::lock_guard lock(lookups_);
    WorldPart& kept = parts_.try_emplace(key, part).first->second;
    if (kept.id == 0) kept.id = Handles::add(kept.kind, &kept);
    return kept.id;
}

formic_population HostedWorld::handle_of(Population& population) {
    return {id_of(&population, {.world = this, .kind = Kind::Population, .population = &population})};
}

formic_column HostedWorld::handle_of(const detail::ColumnView& column) {
    return {id_of(&column, {.world = this, .kind = Kind::Column, .column = &column})};
}

const char* HostedWorld::keep(std::string_view text) {
    const std::lock_guard lock(lookups_);
    const auto known = texts_.find(text);
    return (known != texts_.end() ? known : texts_.emplace(text).first)->c_str();
}

formic_task_token HostedWorld::token_for(const detail::TaskCall& call) {
    if (known_completions_.load(std::memory_order_acquire) != call.completions->get()) {
        const auto locked = Handles::lock();
        if (completions_ != *call.completions) {
            completions_ = *call.completions;
            ++era_;
            known_completions_.store(completions_.get(), std::memory_order_release);
        }
    }
    return std::bit_cast<formic_task_token>(
        TokenFields{id_, call.run.serial, call.run.agent, call.run.record, era_});
}

void HostedWorld::complete(const formic_task_token& token, detail::TaskResult result,
                           const std::optional<Value>& value) {
    const auto fields = std::bit_cast<TokenFields>(token);
    const auto locked = Handles::lock();  // The world's own thread may be destroying it.
    const auto& world = *static_cast<const HostedWorld*>(Handles::find(Kind::World, fields.world));
    if (fields.era != world.era_) return;
    detail::TaskCall call{.run = {fields.agent, fields.record, fields.serial},
                          .completions = &world.completions_};
    const TaskToken live = Task<>(call).token();
    if (result == detail::TaskResult::Success) return value ? live.succeed(*value) : live.succeed();
    live.fail();
}

void HostedWorld::run(std::uint32_t count, Job job, void* context) {
    executor_.run(executor_.user, count, job, context);
}

void* HostedWorld::allocate(std::size_t bytes, std::size_t alignment) {
    in_allocator = true;
    void* const memory = allocator_.allocate(allocator_.user, bytes, alignment);
    in_allocator = false;
    if (reinterpret_cast<std::uintptr_t>(memory) % alignment == 0) return memory;
    deallocate(memory, bytes, alignment);
    return nullptr;
}

void HostedWorld::deallocate(void* memory, std::size_t bytes, std::size_t alignment) {
    in_allocator = true;
    allocator_.deallocate(allocator_.user, memory, bytes, alignment);
    in_allocator = false;
}

}  // namespace formic::c
