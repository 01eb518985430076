#include "tools/scenario/probe.hpp"

#include <cstring>
#include <deque>

#include "runtime/interpret/evaluator.hpp"
#include "runtime/world/internals.hpp"
#include "tools/scenario/account.hpp"
#include "tools/scenario/condition.hpp"
#include "tools/scenario/stage.hpp"

namespace formic::scenario {
namespace {

using runtime::AgentTable;

/// No world has a population of this number, so `agents(...)` leaves nobody out for being the probe itself.
constexpr std::uint32_t probe_population = (1U << (32 - runtime::population_shift)) - 1;

/// A column for a param that all agents share.
void spread_param(const AgentTable& table, std::uint32_t variable, std::vector<std::byte>& column) {
    const runtime::Variable& declared = table.program().variables[variable];
    const std::size_t width = declared.width();
    column.resize(table.storage().rows() * width);
    for (std::size_t at = 0; at < column.size(); at += width) {
        if (declared.collection) {
            static_cast<void>(Collection(declared.collection->shape, &column[at])
                                  .assign(table.variables().shared_collection(variable)));
        } else {
            std::memcpy(&column[at], table.variables().shared()[variable].bits().data(), width);
        }
    }
}

/// A column of bools.
void mark_state(const AgentTable& table, runtime::StateIndex state, std::vector<std::byte>& column) {
    const runtime::ProgramData& program = table.program();
    column.resize(table.storage().rows());
    for (std::uint32_t row = 0; row < column.size(); ++row) {
        const bool is_in = program.contains(state, table.innermost(program.states[state].region, row));
        column[row] = is_in ? std::byte{1} : std::byte{0};
    }
}

}  // namespace

class Probe::Machine {
public:
    Machine(SharedCondition condition, Stage& stage)
        : condition_(std::move(condition)), stage_(stage), world_(runtime::simulation_of(stage.world())) {
        table_.learn_event_types();
        if (!table_.try_reserve(1) || !evaluator_.try_reserve(runtime::mask_bits)) runtime::out_of_memory();
        table_.create();
        const platform::StandardFloats floats;
        linked_.uniforms.refresh(table_.variables().shared(), 0);
    }

    Result<Verdict> look() {
        if (const Status connected = connect(); !connected) return connected.error();
        context_ = world_.context();
        context_.ticking = true;  // Code then reads only `RemoteColumn::published`.
        read_inputs();
        point_at_columns();
        if (std::optional<Diagnostic> fault = run(linked_.states[runtime::root_state].enter, nullptr))
            return Verdict{false, std::move(fault)};
        const auto result = static_cast<std::uint32_t>(condition_->inputs.size());
        return Verdict{table_.variables().get(result, 0) == Value(true)};
    }

    std::string explain() {
        Account account(*condition_, stage_);
        run(linked_.states[runtime::root_state].exit, &account);
        return account.text();
    }

    [[nodiscard]] const Location& where() const { return condition_->text.where; }

private:
    [[nodiscard]] const AgentTable& table(std::size_t behavior) const {
        return *world_.agents().tables()[behavior];
    }

    Status connect() {
        if (connected_layout_ == world_.layout_changes()) return {};
        std::vector<Program> behaviors;
        for (const AgentTable* const other : world_.agents().tables()) behaviors.push_back(other->handle());
        Result<ConditionSources> sources = find_sources(*condition_, behaviors);
        if (!sources) return sources.error();
        sources_ = std::move(*sources);
        for (std::size_t i = 0; i < kinds_.size(); ++i) {
            kinds_[i] = {};
            for (const std::size_t behavior : sources_.kinds[i]) kinds_[i].add(table(behavior), nullptr);
        }
        for (std::size_t i = 0; i < remotes_.size(); ++i)
            remotes_[i] = {std::vector<runtime::RemoteColumn>(behaviors.size()), program_.remotes[i].initial};
        connected_layout_ = world_.layout_changes();
        return {};
    }

    void read_inputs() {
        for (std::uint32_t i = 0; i < condition_->inputs.size(); ++i) {
            if (const std::optional<AgentRef>& who = condition_->inputs[i].who) read_agents(i, *who);
            if (condition_->inputs[i].is_time) table_.variables().set(i, 0, to_seconds(context_.now));
            if (const std::optional<ConditionSources::Source>& global = sources_.globals[i])
                read_global(i, table(global->behavior).variables(), global->index);
        }
    }

    void read_agents(std::uint32_t input, const AgentRef& who) {
        if (who.member) return table_.variables().set(input, 0, stage_.value_of(who));
        const std::vector<Agent> members = stage_.living(who);
        Collection list = table_.variables().collection(input, 0);
        list.resize(static_cast<std::uint32_t>(members.size()));
        for (std::uint32_t i = 0; i < members.size(); ++i) list.set_item(i, members[i]);
    }

    void read_global(std::uint32_t input, const runtime::Variables& owner, std::uint32_t global) {
        if (program_.variables[input].collection) {
            table_.variables().set(input, 0, owner.shared_collection(global));
        } else {
            table_.variables().set(input, 0, owner.shared()[global]);
        }
    }

    // Columns move as populations grow.
    void point_at_columns() {
        std::size_t made = 0;
        for (std::uint32_t i = 0; i < remotes_.size(); ++i) {
            const bool is_state = std::ranges::count(condition_->state_remotes, i) > 0;
            for (const auto& [behavior, index] : sources_.remotes[i]) {
                const AgentTable& owner = table(behavior);
                runtime::RemoteColumn& column = remotes_[i].by_population[behavior];
                column.roster = &owner.storage().roster();
                if (!is_state && owner.storage().has(index)) {
                    column.published = owner.storage().at(index, 0);
                    continue;
                }
                if (made == made_columns_.size()) made_columns_.emplace_back();
                std::vector<std::byte>& bytes = made_columns_[made++];
                if (is_state) {
                    mark_state(owner, static_cast<runtime::StateIndex>(index), bytes);
                } else {
                    spread_param(owner, index, bytes);
                }
                column.published = bytes.data();
            }
        }
    }

    /// Gives the fault, if there is one.
    std::optional<Diagnostic> run(runtime::LinkedCode code, runtime::Observer* watcher) {
        const platform::StandardFloats floats;
        const runtime::Arena::Scope scope(evaluator_.arena());
        runtime::Block& block = table_.block_of(0);
        const runtime::Row row = 0;
        evaluator_.open(block);
        if (watcher != nullptr) evaluator_.add_watcher(*watcher);
        evaluator_.run(code, runtime::Rows(&row, 1));
        if (block.told_faults.empty()) return std::nullopt;
        table_.set_hold(0, runtime::hold::faulted, false);
        block.faults.clear();
        return std::exchange(block.told_faults, {}).front();
    }

    SharedCondition condition_;
    Stage& stage_;
    const runtime::Simulation& world_;
    const runtime::ProgramData& program_ = runtime::ProgramData::of(condition_->program);
    std::optional<std::uint64_t> connected_layout_;
    ConditionSources sources_;
    std::deque<std::vector<std::byte>> made_columns_;  // For what the world has no column of.

    runtime::HeapAllocator allocator_;
    runtime::TickContext context_;
    runtime::EventTypes event_types_;
    runtime::WordPool squads_{allocator_};
    std::shared_ptr<runtime::Completions> completions_;
    runtime::Observers observers_;
    AgentTable table_{condition_->program, probe_population, runtime::most_block_rows, context_,
                      event_types_,        allocator_};
    runtime::LinkedProgram linked_{program_, table_.storage(), world_.kernels(), false};
    std::vector<runtime::RemoteColumns> remotes_{program_.remotes.size()};
    std::vector<runtime::KindPopulations> kinds_{program_.kinds_asked.size()};
    runtime::Evaluator evaluator_{{.program = program_,
                                   .linked = linked_,
                                   .kernels = world_.kernels(),
                                   .table = table_,
                                   .context = context_,
                                   .squads = squads_,
                                   .completions = completions_,
                                   .observers = observers_,
                                   .allocator = allocator_,
                                   .remotes = remotes_,
                                   .kinds = kinds_}};
};

Probe::Probe(SharedCondition condition, Stage& stage)
    : machine_(std::make_unique<Machine>(std::move(condition), stage)) {}
Probe::Probe(Probe&& other) noexcept = default;
Probe& Probe::operator=(Probe&& other) noexcept = default;
Probe::~Probe() = default;

Result<Probe::Verdict> Probe::look() {
    return machine_->look();
}

std::string Probe::explain() {
    return machine_->explain();
}

const Location& Probe::where() const {
    return machine_->where();
}

}  // namespace formic::scenario
