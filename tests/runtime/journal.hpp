#pragma once

#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "support/behaviors.hpp"

namespace formic::testing {

/// One agent whose behaviour writes down what happens to it, with `note('word')`. Its task `job('a')`
/// writes `start:a`, then `a` for each update, and `halt:a`, `suspend:a` and `resume:a`.
class Journal {
public:
    /// `body` is a behaviour without `behavior` and `host`.
    explicit Journal(std::string_view body) : population(*world.add(behavior(body))) {
        *population.bind("note", [this](Agent, Symbol word) { write("", word); });
        *population.bind_task("job", Job{this});
        agent = *population.spawn();
    }

    static Program behavior(std::string_view body) {
        return program("behavior: test\nhost: {note: {action: [symbol]}, job: {task: [symbol]}}\n" +
                       std::string(body));
    }

    [[nodiscard]] Value get(std::string_view name) const { return *population.get(agent, name); }
    [[nodiscard]] std::string states() const { return states_of(population, agent); }
    /// The words since the last call.
    std::string take() { return std::exchange(words_, {}); }
    /// The words of one more tick.
    std::string tick(double dt = 0.25) {
        words_.clear();
        *world.tick(dt);
        return take();
    }
    void set(std::string_view name, Value value) { *population.set(agent, name, value); }
    void send(std::string_view event, double delay = 0) {
        *population.send(agent, *population.event(event), {}, {.delay = delay});
    }
    /// The words of a tick of no length in which it gets these events.
    template <class... Events>
    std::string hear(const Events&... events) {
        (send(events), ...);
        return tick(0);
    }
    /// The words of several ticks, each ended by a comma.
    std::string ticks(int count, double dt = 0.25) {
        std::string all;
        for (int i = 0; i < count; ++i) all += tick(dt) + ",";
        return all;
    }

    /// Makes the job end in its next `start` or `update`.
    void end(const std::string& job, bool success = true) { endings_[job] = success; }

    World world;
    Population& population;
    Agent agent;
    std::map<std::string, TaskToken> tokens;  ///< Of each job's latest run.

private:
    struct Job {
        void start(Task<Symbol> task, Symbol name) const {
            task.data() = name;
            journal->tokens[journal->write("start:", name)] = task.token();
            end_if_told(task);
        }
        void update(Task<Symbol> task) const {
            journal->write("", task.data());
            end_if_told(task);
        }
        void halt(Task<Symbol> task) const { journal->write("halt:", task.data()); }
        void suspend(Task<Symbol> task) const { journal->write("suspend:", task.data()); }
        void resume(Task<Symbol> task) const { journal->write("resume:", task.data()); }
        void load(Task<Symbol> task) const {
            journal->tokens[std::string(journal->world.text(task.data()))] = task.token();
        }
        void end_if_told(Task<Symbol> task) const {
            const auto ending = journal->endings_.extract(std::string(journal->world.text(task.data())));
            if (ending) ending.mapped() ? task.succeed() : task.fail();
        }

        Journal* journal;
    };

    std::string write(const std::string& prefix, Symbol word) {
        std::string text(world.text(word));
        words_ += (words_.empty() ? "" : " ") + prefix + text;
        return text;
    }

    std::map<std::string, bool> endings_;
    std::string words_;
};

/// A body for `Journal` whose first state has this tree, and which notes `done` or `failed` when that ends.
inline std::string with_tree(const std::string& tree, const std::string& machines = "") {
    return "inputs: {ok: true, x: 0}\nevents: {quit: , stun: , wake: , again: }\n"
           "on: {again: busy}\n"
           "states:\n"
           "  busy:\n    tree: " +
           tree + "\n" + (machines.empty() ? "" : "    states: " + machines + "\n") +
           "    on: {done: won, failed: lost, quit: away}\n"
           "    transitions: [{on: stun, push: stunned}]\n"
           "  won: {enter: note('done')}\n"
           "  lost: {enter: note('failed')}\n"
           "  stunned: {on: {quit: away}, transitions: [{on: wake, pop: true}]}\n"
           "  away:\n";
}

/// Several agents of one behaviour, which are made but not started.
struct Troop {
    Troop(std::string_view yaml, std::size_t count, const WorldOptions& options = {})
        : world(options), population(*world.add(program(yaml))), agents(*population.create(count)) {}

    void tick(int count = 1, double dt = 0.25) {
        for (int i = 0; i < count; ++i) *world.tick(dt);
    }
    void set(std::size_t member, std::string_view name, Value value) {
        *population.set(agents[member], name, value);
    }
    void send(std::size_t member, std::string_view event, std::initializer_list<NamedValue> fields = {},
              const SendOptions& options = {}) {
        *population.send(agents[member], *population.event(event), fields, options);
    }
    /// A float of every row.
    [[nodiscard]] std::vector<float> values(std::string_view name) const {
        const std::span<float> column = population.column<float>(name)->span();
        return {column.begin(), column.end()};
    }
    [[nodiscard]] AgentStatus status(std::size_t member) const { return population.status(agents[member]); }
    [[nodiscard]] std::size_t count_in(std::string_view state) const {
        return population.count_in(*population.state(state));
    }
    [[nodiscard]] std::vector<std::string> log() const {
        std::vector<std::string> lines;
        for (const LogLine& line : world.logged()) lines.emplace_back(line.text);
        return lines;
    }

    World world;
    Population& population;
    std::vector<Agent> agents;
};

/// The message of a call that must fail; empty if it succeeded.
template <class Outcome>
std::string refusal(const Outcome& outcome) {
    return outcome ? std::string() : outcome.error().message();
}

}  // namespace formic::testing
