#pragma once

#include <cstdint>
#include <span>

#include <formic/value.hpp>

namespace formic {

namespace runtime {
struct TickContext;
struct Variable;
}  // namespace runtime

namespace detail {

struct RosterView {
    const std::uint32_t* generations = nullptr;
    std::uint32_t rows = 0;

    [[nodiscard]] bool holds(Agent agent) const {
        return agent.row < rows && generations[agent.row] == agent.generation;
    }
};

struct ColumnView {
    void* data = nullptr;
    const RosterView* roster = nullptr;
    Value initial;
    const runtime::Variable* variable = nullptr;  // Null once a reload has removed or retyped it.
    const runtime::TickContext* context = nullptr;
};

inline constexpr RosterView no_roster{};
inline constexpr ColumnView no_column{nullptr, &no_roster, {}};

}  // namespace detail

/// One input or variable of every agent in a population. Valid for as long as the world, however it grows.
template <class T>
class Column {
public:
    /// It has no rows until one from `Population::column` is assigned to it.
    Column() = default;

    /// The agent's value, or null if the handle is stale or belongs to another population.
    [[nodiscard]] T* find(Agent agent) const {
        return view_->roster->holds(agent) ? static_cast<T*>(view_->data) + agent.row : nullptr;
    }

    /// The agent's value. Through a handle that `find` refuses, reads give the default and writes are lost.
    T& operator[](Agent agent) const {
        if (view_->roster->holds(agent)) [[likely]] {
            return static_cast<T*>(view_->data)[agent.row];
        }
        static thread_local T discarded;
        return discarded = view_->initial.as<T>().value_or(T{});
    }

    /// Every row, including those of despawned agents. Valid until the population next spawns, creates or
    /// reserves, which a tick does if a behaviour says `spawn`, or its world restores, loads or reloads.
    [[nodiscard]] std::span<T> span() const { return {static_cast<T*>(view_->data), view_->roster->rows}; }

private:
    friend class Population;
    explicit Column(const detail::ColumnView* view) : view_(view) {}
    const detail::ColumnView* view_ = &detail::no_column;
};

}  // namespace formic
