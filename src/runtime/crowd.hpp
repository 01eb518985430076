#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <formic/population.hpp>

#include "runtime/block.hpp"
#include "runtime/machine.hpp"
#include "runtime/variables.hpp"

namespace formic::runtime {

class Simulation;

/// What is behind a `Population`: its agents' lives, and the machines that run them.
class Crowd {
public:
    Crowd(Simulation& simulation, Program program, std::uint32_t index);
    Crowd(const Crowd&) = delete;
    Crowd& operator=(const Crowd&) = delete;
    ~Crowd() = default;

    static Crowd& of(const Population& population) { return population.crowd_; }

    /// Makes room for more agents. With `spare`, for as many again, so that adding one by one stays cheap.
    Status make_room(std::size_t count, bool spare);
    /// An agent with default values that is in no state yet. There must be room for it.
    Agent create();
    /// Creates agents that wait for `start_waiting`.
    Result<std::vector<Agent>> create_waiting(std::size_t count);
    void start(Agent agent);
    /// Marks the waiting agents as entering, or takes the marks away. Then other agents read them as they
    /// were.
    void mark_waiting(bool entering);
    void start_waiting();
    void forget_waiting();
    [[nodiscard]] bool has_waiting() const { return !waiting_.empty(); }
    void despawn(Agent agent);

    Status bind(std::string_view name, detail::HostFunction function, Threading threading);
    /// Fails if the code calls a host function that is not bound.
    [[nodiscard]] Status check_bound() const;
    [[nodiscard]] bool fully_bound() const { return unbound_ == 0; }
    [[nodiscard]] bool thread_safe() const { return thread_safe_; }

    /// Makes the code ready to run, for the latest params, globals and columns.
    void prepare(float dt) {
        if (variables_.changed() || dt != prepared_dt_ || remotes_version_ != columns_version()) refresh(dt);
    }
    void tick_block(std::size_t block, std::uint32_t worker, bool tracing) {
        machines_[worker]->tick(*blocks_[block], tracing);
    }

    /// Points `remotes[index]` at a variable of `owner`.
    void connect_remote(std::uint32_t index, Crowd& owner, std::uint32_t variable);

    [[nodiscard]] Simulation& simulation() const { return simulation_; }
    [[nodiscard]] Population& population() { return population_; }
    [[nodiscard]] const Program& handle() const { return handle_; }
    [[nodiscard]] const ProgramData& program() const { return program_; }
    [[nodiscard]] std::uint32_t index() const { return index_; }
    [[nodiscard]] const Storage& storage() const { return storage_; }
    [[nodiscard]] Variables& variables() { return variables_; }
    [[nodiscard]] const Variables& variables() const { return variables_; }
    /// Those that have rows in use.
    [[nodiscard]] std::span<const std::unique_ptr<Block>> blocks() const {
        return {blocks_.data(), (storage_.rows() + block_rows - 1) / block_rows};
    }
    [[nodiscard]] StateIndex active_state(std::uint32_t row) const {
        return storage_.values<StateIndex>(storage_.slots().states)[row];
    }

private:
    struct RemoteSource {
        const Crowd* owner = nullptr;
        std::uint32_t variable = 0;
    };

    void refresh(float dt);
    void link();
    [[nodiscard]] bool try_reserve(std::uint32_t rows);
    [[nodiscard]] std::uint32_t columns_version() const;

    Simulation& simulation_;
    Population population_{*this};
    Program handle_;
    const ProgramData& program_;
    std::uint32_t index_;
    Storage storage_;
    Variables variables_;
    std::vector<std::unique_ptr<Block>> blocks_;
    Buffer<Agent> waiting_;

    std::vector<detail::HostFunction> host_;
    std::vector<Threading> host_threading_;
    std::size_t unbound_ = 0;
    bool thread_safe_ = true;

    std::vector<RemoteSource> remote_sources_;
    std::vector<RemoteColumn> remotes_;
    std::uint32_t remotes_version_ = 0;

    std::unique_ptr<LinkedProgram> linked_;
    std::vector<std::unique_ptr<Machine>> machines_;
    std::size_t linked_columns_ = 0;
    std::uint32_t machine_rows_ = 0;
    float prepared_dt_ = 0;
};

}  // namespace formic::runtime
