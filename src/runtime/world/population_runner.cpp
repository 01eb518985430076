#include "runtime/world/population_runner.hpp"

#include <fmt/core.h>

#include "runtime/interpret/interpreter.hpp"

namespace formic::runtime {
namespace {

/// A plain state machine wants many rows for each state. The longer a row takes, the fewer are worth sharing
/// among threads, and the fewer fit a core's own cache.
std::uint32_t block_rows_for(const ProgramData& program, const TickContext& context) {
    if (context.has_large_blocks_only) return most_block_rows;
    if (!program.host.empty() || program.script || !program.kinds_asked.empty() || !program.members.empty() ||
        !program.calculations.empty())
        return most_block_rows / 8;
    return program.tree_nodes.empty() ? most_block_rows : most_block_rows / 2;
}

}  // namespace

PopulationRunner::PopulationRunner(const Shared& shared, PopulationHandles& handles, const Program& program,
                                   std::uint32_t index)
    : spawned(shared.allocator),
      leaving(shared.allocator),
      faulted(shared.allocator),
      shared_(shared),
      handles_(handles),
      table_(program, index, block_rows_for(ProgramData::of(program), shared.context), shared.context,
             shared.event_types, shared.allocator),
      host_(table_.program(), handles.bindings) {
    const ProgramData& data = table_.program();
    if (data.script) scripts_.resize(data.script->scripts.size());
    for (const Effect& effect : data.effects)
        connections_.push_back({.cancellable = effect.delayed && table_.cancels(effect.label)});
    for (const Remote& remote : data.remotes) remotes_.push_back({.initial = remote.initial});
    kinds_.resize(data.kinds_asked.size());
    link();
}

PopulationRunner::~PopulationRunner() = default;

void PopulationRunner::connect_remote(std::uint32_t index, PopulationRunner& owner, std::uint32_t variable) {
    remote_sources_.push_back({index, &owner.table_, variable});
    remotes_[index].by_population.resize(owner.table_.index() + 1);
    table_.variables().set_changed(true);
}

void PopulationRunner::connect_kind(std::uint32_t index, PopulationRunner& member) {
    SpatialIndex* sensed = nullptr;
    if (const std::optional<Type> position = program().kinds_asked[index].position)
        sensed = member.index_
                     ? &*member.index_
                     : &member.index_.emplace(shared_.kernels.target, words_in(*position), shared_.allocator);
    kinds_[index].add(member.table_, sensed);
}

void PopulationRunner::disconnect() {
    remote_sources_.clear();
    for (RemoteColumns& remote : remotes_) remote.by_population.clear();
    for (KindPopulations& kind : kinds_) kind = {};
    for (Connection& connection : connections_) connection = {.cancellable = connection.cancellable};
    index_.reset();
}

// Room.

Status PopulationRunner::make_room(std::size_t count, bool spare) {
    const Storage& storage = table_.storage();
    const std::size_t fresh = count - std::min(count, storage.free_rows().size());
    if (fresh <= storage.capacity() - storage.rows()) return {};
    if (fresh > Storage::max_rows - storage.rows())
        return Error(fmt::format("a population holds at most {} agents", Storage::max_rows));
    return make_room_for_row(static_cast<std::uint32_t>(storage.rows() + fresh - 1), spare);
}

Status PopulationRunner::make_room_for_row(std::uint32_t row, bool spare) {
    const std::uint32_t capacity = table_.storage().capacity();
    if (row < capacity) return {};
    const std::uint32_t needed = row + 1;
    const std::uint32_t roomy = std::clamp(2 * capacity, needed, Storage::max_rows);
    if ((spare && try_reserve(roomy)) || try_reserve(needed)) return {};
    return Error(fmt::format("there is no memory for {} agents of '{}'", needed, program().name));
}

bool PopulationRunner::try_reserve(std::uint32_t rows) {
    const std::uint32_t interpreter_rows = std::min(table_.block_rows(), round_up(rows, mask_bits));
    if (interpreter_rows > interpreter_rows_) {
        for (const auto& interpreter : interpreters_) {
            if (!interpreter->try_reserve(interpreter_rows)) return false;
        }
        interpreter_rows_ = interpreter_rows;
    }
    return table_.try_reserve(rows);
}

Result<std::vector<Agent>> PopulationRunner::create_waiting(std::size_t count) {
    if (const Status room = make_room(count, true); !room) return room.error();
    if (!table_.waiting.try_make_room(count)) return Error("there is no memory for a list of the new agents");
    std::vector<Agent> agents(count);
    for (Agent& agent : agents) agent = table_.create();
    std::copy(agents.begin(), agents.end(), table_.waiting.extend(count));
    return agents;
}

void PopulationRunner::level_scratch() {
    for (const auto& interpreter : interpreters_) interpreters_[0]->keep_up_with(*interpreter);
    for (const auto& interpreter : interpreters_) interpreter->keep_up_with(*interpreters_[0]);
}

// Running.

template <class Run>
void PopulationRunner::in_blocks(std::span<const Agent> agents, bool started, const Run& run) {
    if (agents.empty()) return;
    prepare();
    std::array<Row, chunk_rows> rows;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    for (auto next = agents.begin(); next != agents.end();) {
        const std::uint32_t first = next->row & ~(table_.block_rows() - 1);
        std::size_t count = 0;
        for (; next != agents.end() && next->row - first < table_.block_rows() && count < rows.size();
             ++next) {
            if (!table_.storage().roster().holds(*next) ||
                (table_.innermost(0, next->row) != no_state) != started)
                continue;
            table_.pacing().set_dt(next->row, shared_.context.dt);
            rows[count++] = static_cast<Row>(next->row - first);
        }
        if (count > 0) run(table_.block_of(first), Rows(rows.data(), count));
    }
}

void PopulationRunner::run_initializers(std::span<const Agent> agents) {
    in_blocks(agents, false, [&](Block& block, Rows rows) { interpreters_[0]->initialize(block, rows); });
}

void PopulationRunner::initialize(std::span<const Agent> agents, std::uint32_t initializer) {
    in_blocks(agents, true,
              [&](Block& block, Rows rows) { interpreters_[0]->initialize(block, rows, initializer); });
}

void PopulationRunner::start(std::span<const Agent> agents) {
    in_blocks(agents, false, [&](Block& block, Rows rows) { interpreters_[0]->start(block, rows); });
}

void PopulationRunner::stop(std::span<const Agent> agents, bool runs_code) {
    for (const Agent agent : agents) {
        if (table_.storage().roster().holds(agent) && table_.innermost(0, agent.row) != no_state)
            table_.pacing().reset(agent.row);
    }
    in_blocks(agents, true, [&](Block& block, Rows rows) { interpreters_[0]->stop(block, rows, runs_code); });
}

void PopulationRunner::halt_tasks(std::span<const Agent> agents) {
    in_blocks(agents, true, [&](Block& block, Rows rows) { interpreters_[0]->halt_tasks(block, rows); });
}

// Resuming brings a paused agent's clocks up to the present, from which its new ones count.
template <class Run>
void PopulationRunner::run_between_turns(std::span<const Agent> agents, const Run& run) {
    std::vector<std::uint32_t> paused;
    for (const Agent agent : agents) {
        if ((table_.holds(agent.row) & hold::paused) != 0) paused.push_back(agent.row);
    }
    for (const std::uint32_t row : paused) *table_.pacing().set_paused(row, false);
    in_blocks(agents, true, run);
    for (const std::uint32_t row : paused) *table_.pacing().set_paused(row, true);
}

void PopulationRunner::arrive(std::span<const Agent> agents, std::span<const Arrival> arrivals) {
    run_between_turns(agents,
                      [&](Block& block, Rows rows) { interpreters_[0]->arrive(block, arrivals, rows); });
}

void PopulationRunner::depart(Agent agent, const Cleanup& cleanup, std::vector<LooseEvent>& raised) {
    run_between_turns({&agent, 1}, [&](Block& block, Rows rows) {
        interpreters_[0]->depart(block, rows[0], cleanup, raised);
    });
}

void PopulationRunner::release(std::span<const LooseEvent> events) {
    while (!events.empty()) {
        const Agent agent = events[0].agent;
        const auto end =
            std::ranges::find_if(events, [&](const LooseEvent& event) { return event.agent != agent; });
        const std::span own(events.begin(), end);
        events = events.subspan(own.size());
        if ((table_.holds(agent.row) & hold::stopped) != 0) continue;
        run_between_turns({&agent, 1},
                          [&](Block& block, Rows rows) { interpreters_[0]->release(block, rows[0], own); });
    }
}

void PopulationRunner::restart(Agent agent) {
    table_.set_hold(agent.row, hold::stopped, false);
    run_between_turns({&agent, 1},
                      [&](Block& block, Rows rows) { interpreters_[0]->restart(block, rows[0]); });
}

void PopulationRunner::begin_tick(Flicks dt) {
    table_.pacing().begin_tick(dt, shared_.kernels.count_down);
    if (table_.pacing().shares_dt() != linked_sharing_dt_) relink_soon();
    prepare();
    const Variables& variables = table_.variables();
    public_parts_ = variables.is_read_by_others() ? 1 : 0;
    if (index_)
        public_parts_ = index_->plan(variables.remote_column(program().position.value_or(0)),
                                     table_.storage().living(), shared_.threads);
}

void PopulationRunner::publish(std::uint32_t part) {
    const auto start_of = [&](std::uint64_t number) {
        return static_cast<std::uint32_t>(table_.storage().rows() * number / public_parts_);
    };
    table_.variables().publish(start_of(part), start_of(part + 1));
    if (!index_) return;
    index_->count_part(part);
    if (public_parts_ > 1) return;
    index_->add_up_parts();
    index_->place_part(0);
}

void PopulationRunner::tick_block(std::uint32_t block, std::uint32_t worker, std::uint32_t following) {
    interpreters_[worker]->tick(*table_.blocks()[block], following * table_.block_rows());
}

// Linking.

// Versions only go up, so their sum changes when any of them does.
std::uint32_t PopulationRunner::columns_version() const {
    std::uint32_t version = table_.storage().version();
    for (const RemoteSource& source : remote_sources_) version += source.owner->storage().version();
    return version;
}

void PopulationRunner::prepare() {
    Variables& variables = table_.variables();
    const float dt = shared_.context.dt;
    if (!variables.changed() && dt == prepared_dt_ && prepared_version_ == columns_version()) return;
    if (must_relink_ || linked_columns_ != variables.overridable_count()) link();
    linked_->refresh(variables.shared(), dt);
    for (const auto& [remote, owner, variable] : remote_sources_)
        remotes_[remote].by_population[owner->index()] = owner->variables().remote_column(variable);
    prepared_version_ = columns_version();
    prepared_dt_ = dt;
    variables.set_changed(false);
}

void PopulationRunner::link() {
    const bool narrated = std::ranges::any_of(
        shared_.observers, [&](const auto& observer) { return observer->needs_narration(table_.index()); });
    interpreters_.clear();
    linked_sharing_dt_ = table_.pacing().shares_dt();
    linked_ = std::make_unique<LinkedProgram>(program(), table_.storage(), shared_.kernels, narrated,
                                              linked_sharing_dt_);
    linked_columns_ = table_.variables().overridable_count();
    must_relink_ = false;
    const Environment environment{.program = program(),
                                  .linked = *linked_,
                                  .kernels = shared_.kernels,
                                  .table = table_,
                                  .context = shared_.context,
                                  .squads = shared_.squads,
                                  .completions = shared_.completions,
                                  .observers = shared_.observers,
                                  .allocator = shared_.allocator,
                                  .remotes = remotes_,
                                  .kinds = kinds_,
                                  .host = host_.all(),
                                  .scripts = scripts_};
    while (interpreters_.size() < shared_.threads) {
        interpreters_.push_back(std::make_unique<Interpreter>(environment));
        if (interpreter_rows_ > 0 && !interpreters_.back()->try_reserve(interpreter_rows_)) out_of_memory();
    }
}

}  // namespace formic::runtime
