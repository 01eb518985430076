#include "tools/scenario/scenery.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "runtime/world/internals.hpp"
#include "runtime/world/value_text.hpp"

namespace formic::scenario {
namespace {

/// A vec2 has 0 for its third part.
using Point = std::array<float, 3>;

Point point_of(const Value& vector) {
    Point point{};
    for (std::uint32_t i = 0; i < words_in(vector.type()); ++i)
        point[i] = std::bit_cast<float>(vector.bits()[i]);
    return point;
}

Value vector_of(const Point& point, Type type) {
    return type == Type::Vec2 ? Value(Vec2{point[0], point[1]}) : Value(Vec3{point[0], point[1], point[2]});
}

// It rounds as the language's `distance` does, so a behaviour agrees that it has arrived.
float distance_between(const Point& a, const Point& b) {
    float squared = 0;
    for (std::size_t i = 0; i < a.size(); ++i) squared += (b[i] - a[i]) * (b[i] - a[i]);
    return std::sqrt(squared);
}

Vec2 on_the_ground(const Value& vector) {
    const Point point = point_of(vector);
    return {point[0], point[vector.type() == Type::Vec2 ? 1 : 2]};
}

/// 1 if the point is on the left of the line, -1 if on its right, and 0 if on it.
int side_of(const Wall& line, Vec2 point) {
    const double cross = (double{line.to.x} - line.from.x) * (double{point.y} - line.from.y) -
                         (double{line.to.y} - line.from.y) * (double{point.x} - line.from.x);
    return (cross > 0 ? 1 : 0) - (cross < 0 ? 1 : 0);
}

bool touch(const Wall& a, const Wall& b) {
    const auto overlap = [&](float Vec2::*axis) {
        return std::min(a.from.*axis, a.to.*axis) <= std::max(b.from.*axis, b.to.*axis) &&
               std::min(b.from.*axis, b.to.*axis) <= std::max(a.from.*axis, a.to.*axis);
    };
    return overlap(&Vec2::x) && overlap(&Vec2::y) && side_of(a, b.from) * side_of(a, b.to) <= 0 &&
           side_of(b, a.from) * side_of(b, a.to) <= 0;
}

}  // namespace

Scenery& Scenery::of(const Population& population) {
    runtime::Simulation& world = runtime::Internals::simulation_of(population);
    if (auto* const known = runtime::find_observer<Scenery>(world.observers())) return *known;
    return static_cast<Scenery&>(*world.observers().emplace_back(std::make_unique<Scenery>(world)));
}

void Scenery::tick_begins(double /*dt*/) {
    positions_.resize(world_.agents().tables().size());
    for (const runtime::AgentTable* const table : world_.agents().tables()) {
        const runtime::Storage& storage = table->storage();
        if (const std::optional<std::uint32_t>& position = table->program().position)
            positions_[table->index()].assign(storage.at(*position, 0),
                                              storage.at(*position, storage.rows()));
    }
}

std::optional<Value> Scenery::own_position(Agent caller) const {
    const runtime::AgentTable& table = table_of(caller);
    const std::optional<std::uint32_t>& position = table.program().position;
    return position ? std::optional(table.variables().get(*position, caller.row)) : std::nullopt;
}

std::optional<Value> Scenery::place_of(const Value& point_or_agent) const {
    const std::optional<Agent> agent = point_or_agent.as<Agent>();
    if (!agent) return point_or_agent;
    const runtime::AgentTable* const table = world_.agents().table_of_living(*agent);
    if (table == nullptr) return std::nullopt;
    const std::optional<std::uint32_t>& position = table->program().position;
    if (!position) return std::nullopt;
    if (!world_.runs_blocks()) return table->variables().get(*position, agent->row);
    const Type type = table->program().variables[*position].type();
    return value_at(&positions_[table->index()][std::size_t{agent->row} * bytes_in(type)], type);
}

std::string Scenery::text_of(const Value& value) const {
    return runtime::value_text(value, world_.symbols(), world_.agents());
}

Stride stride(const Value& from, const Value& goal, float length, float reach) {
    Point point = point_of(from);
    const Point end = point_of(goal);
    const float distance = distance_between(point, end);
    if (!(distance > 0) || std::isinf(distance)) return {from, std::nullopt, distance == 0};
    Point direction{};
    for (std::size_t i = 0; i < point.size(); ++i) {
        direction[i] = (end[i] - point[i]) / distance;
        if (distance > reach && length > 0)
            point[i] = length < distance ? point[i] + direction[i] * length : end[i];
    }
    return {vector_of(point, from.type()), vector_of(direction, from.type()),
            distance_between(point, end) <= std::max(0.0F, reach)};
}

bool is_in_sight(const Value& from, const Value& to, std::span<const Wall> walls) {
    const Wall line{on_the_ground(from), on_the_ground(to)};
    return std::ranges::none_of(walls, [&](const Wall& wall) { return touch(line, wall); });
}

}  // namespace formic::scenario
