// The reference interpreter: slow, plain, one agent at a time. It is written from docs/language.md and
// docs/tick.md, and must never borrow from the compiler or the runtime that it checks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "property/reference/universe.hpp"

namespace formic::reference {

/// Populations are numbered in the order in which they were added. The caller chooses the handles.
class World {
public:
    World(std::uint64_t seed, Host host, Coverage& coverage);

    void add(const model::Behavior& behavior);
    void create(std::size_t population, Agent handle);
    /// Enters one created agent, as spawning does.
    void start(std::size_t population, Agent handle);
    /// Enters all created agents together.
    void start();
    void despawn(std::size_t population, Agent handle);
    void tick(double dt);

    void set(std::size_t population, Agent handle, const std::string& name, const Value& value);
    void set_param(std::size_t population, const std::string& name, const Value& value);
    void set_global(const std::string& name, const Value& value) { universe_.globals.at(name) = value; }

    [[nodiscard]] const Universe& universe() const { return universe_; }

private:
    Individual& individual(std::size_t population, Agent handle);
    /// Nobody sees what `step` does to another agent until all have had their turn.
    template <class Step>
    void for_all_at_once(Step step);

    std::uint64_t seed_;
    Universe universe_;
};

}  // namespace formic::reference
