// The stand-ins that take time, move their agent, or look past walls.
#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>

#include "base/number_text.hpp"
#include "expr/parser.hpp"
#include "formats/reading.hpp"
#include "program/program_data.hpp"
#include "tools/scenario/reader.hpp"

namespace formic::scenario {
namespace {

using detail::TaskResult;
using formats::Node;

constexpr auto task_keys =
    std::to_array<std::string_view>({"result", "value", "after", "speed", "reach", "facing"});
constexpr auto sight_keys = std::to_array<std::string_view>({"walls"});
constexpr std::string_view argument_prefix = "argument ";

TaskResult read_task_result(const Node& node, Diagnostics& diagnostics) {
    if (node.text.value == "running") return TaskResult::None;
    if (node.text.value == "failure") return TaskResult::Failure;
    if (node.text.value != "success") {
        formats::report_expected(
            node, "success, failure or running for a task, or a map such as {result: success, after: 2s}",
            diagnostics);
    }
    return TaskResult::Success;
}

bool is_plain_number(Type type) {
    return type == Type::Float || type == Type::Int;
}

/// Reads one stand-in for one of the behaviours that declare its function.
class StandInReader {
public:
    StandInReader(Reader& reader, const ReflectedFunction& function, const Program& owner)
        : reader_(reader), function_(function), owner_(owner), program_(runtime::ProgramData::of(owner)) {}

    TaskEnd task(const Node& map) {
        formats::check_keys(map, task_keys, "the stand-in for a task", reader_.diagnostics);
        TaskEnd end;
        if (const Node* result = map.find("result"))
            end.result = read_task_result(*result, reader_.diagnostics);
        if (const Node* speed = map.find("speed")) end.movement = movement(map, *speed);
        for (const auto& [key, value] : map.entries) {
            if (!end.movement && (key.value == "reach" || key.value == "facing"))
                error(key.where, fmt::format("'{}' needs 'speed' beside it", key.value));
        }
        if (const Node* value = map.find("value")) {
            if (!function_.result)
                error(value->text.where,
                      fmt::format("'{}' has no 'returns', so it takes no 'value'", function_.name));
            if (end.result != TaskResult::Success)
                error(value->text.where, "only a task that succeeds gives a 'value'");
        }
        const Node* const after = map.find("after");
        if (after == nullptr) return end;
        if (after->kind == Node::Kind::Map) {
            end.times = times(*after);
        } else {
            end.after = amount(*after, true);
        }
        if (end.result == TaskResult::None)
            error(after->text.where, "'running' never ends, so it takes no 'after'");
        if (end.movement)
            error(after->text.where, "a task with 'speed' ends when it arrives, so it takes no 'after'");
        return end;
    }

    std::vector<Wall> sight(const Node& map) {
        const Node* const listed = map.find("walls");
        if (listed == nullptr) {
            formats::report_expected(map, "the query's result, or {walls: [...]} for a line of sight",
                                     reader_.diagnostics);
            return {};
        }
        formats::check_keys(map, sight_keys, "the stand-in for a line of sight", reader_.diagnostics);
        const std::vector<ReflectedType>& arguments = function_.arguments;
        if (!function_.result || function_.result->base != Type::Bool || arguments.empty() ||
            arguments.size() > 2 || !std::ranges::all_of(arguments, is_place)) {
            error(map.text.where,
                  fmt::format("'walls' is for a query that takes one or two points or agents, "
                              "and returns a bool, which '{}' is not",
                              function_.name));
        } else if (arguments.size() == 1) {
            position(map);
        }
        std::vector<Wall> walls;
        for (const Node& item : formats::one_or_many(*listed)) {
            if (item.items.size() != 2 || item.items[0].items.empty()) {
                formats::report_expected(item, "a wall with its two ends, as in walls: [[[0, 0], [4, 0]]]",
                                         reader_.diagnostics);
                break;
            }
            walls.push_back({end_of_wall(item.items[0]), end_of_wall(item.items[1])});
        }
        return walls;
    }

private:
    static bool is_place(const ReflectedType& type) {
        return type.base == Type::Agent || type.base == Type::Vec2 || type.base == Type::Vec3;
    }

    Vec2 end_of_wall(const Node& node) {
        const std::optional<Value> value = formats::read_value(node, Type::Vec2, reader_.diagnostics);
        const Vec2 end = value ? value->as<Vec2>().value_or(Vec2{}) : Vec2{};
        if (!std::isfinite(end.x) || !std::isfinite(end.y))
            error(node.text.where, "a wall's ends must be finite");
        return end;
    }

    Movement movement(const Node& map, const Node& speed) {
        Movement movement{amount(speed, false)};
        if (const Node* reach = map.find("reach")) movement.reach = amount(*reach, false);
        const std::optional<Type> own = position(speed);
        if (function_.arguments.empty() || !is_place(function_.arguments[0])) {
            error(speed.text.where,
                  fmt::format("to move, '{}' must take a point or an agent first", function_.name));
        } else if (const Type goal = function_.arguments[0].base;
                   own && goal != Type::Agent && goal != *own) {
            misfit(speed.text.where,
                   fmt::format("'{}' takes a {}, but the position of '{}' is a {}", function_.name,
                               name_of(goal), program_.name, name_of(*own)));
        }
        const Node* const facing = map.find("facing");
        const auto name = facing != nullptr ? formats::read_text(*facing, "the name of an input or a var",
                                                                 reader_.diagnostics)
                                            : std::nullopt;
        if (!name) return movement;
        movement.facing = name->value;
        const runtime::Variable* const found = variable(*name);
        if (found != nullptr && own && (found->type() != *own || found->role == Role::Param))
            misfit(name->where,
                   fmt::format("'facing' must be an input or a var that is a {}", name_of(*own)));
        return movement;
    }

    std::vector<std::pair<Symbol, Flicks>> times(const Node& map) {
        std::vector<std::pair<Symbol, Flicks>> times;
        if (function_.arguments.empty() || function_.arguments[0].base != Type::Symbol) {
            error(map.text.where,
                  fmt::format("for a map of times, '{}' must take a symbol first", function_.name));
            return times;
        }
        if (map.entries.empty())
            formats::report_expected(map, "times, such as {swing: 1s}", reader_.diagnostics);
        for (const auto& [key, value] : map.entries) {
            Node name;
            name.kind = Node::Kind::Scalar;
            name.text = key;
            read_constant(reader_, name, value_type(function_.arguments[0], owner_));
            times.emplace_back(Symbol(key.value), to_flicks(read_delay(reader_, value)));
        }
        return times;
    }

    Amount amount(const Node& node, bool is_time) {
        const std::string& text = node.text.value;
        if (text.starts_with(argument_prefix)) return argument(node.text);
        if (expr::is_identifier(text)) {
            const runtime::Variable* const found = variable(node.text);
            if (found != nullptr && !is_plain_number(found->type()))
                misfit(node.text.where, fmt::format("'{}' is no number", text));
            return text;
        }
        if (is_time) return read_delay(reader_, node);
        const double number = formats::read_number(node, reader_.diagnostics).value_or(0);
        if (!(number >= 0)) formats::report_expected(node, "a number of 0 or more", reader_.diagnostics);
        return number;
    }

    Amount argument(const Text& text) {
        const std::size_t number =
            number_from<std::size_t>(text.value.substr(argument_prefix.size())).value_or(0);
        if (number > 0 && number <= function_.arguments.size() &&
            is_plain_number(function_.arguments[number - 1].base))
            return ArgumentIndex{number - 1};
        error(text.where,
              fmt::format("'{}' has no {} that is a number; they count from 1", function_.name, text.value));
        return 0.0;
    }

    const runtime::Variable* variable(const Text& name) {
        NearestName nearest(name.value);
        for (const runtime::Variable& declared : program_.variables) {
            if (declared.role == Role::Global || declared.role == Role::Hidden) continue;
            if (declared.name == name.value) return &declared;
            nearest.consider(declared.name);
        }
        misfit(name.where, fmt::format("'{}' has no param, input or var '{}'{}", program_.name, name.value,
                                       nearest.hint()));
        return nullptr;
    }

    std::optional<Type> position(const Node& wanted_by) {
        if (program_.position) return program_.variables[*program_.position].type();
        misfit(wanted_by.text.where, fmt::format("'{}' has no position; give it a vec2 or vec3 called "
                                                 "'position', or name one under 'position'",
                                                 program_.name));
        return std::nullopt;
    }

    /// A behaviour that has the function from a base, and never calls it, need not fit the stand-in.
    void misfit(const Location& where, std::string message) {
        const auto is_called = [&](const runtime::HostDeclaration& declared) {
            return declared.name == function_.name && declared.called;
        };
        if (std::ranges::any_of(program_.host, is_called)) error(where, std::move(message));
    }
    void error(const Location& where, std::string message) {
        reader_.diagnostics.error(where, std::move(message));
    }

    Reader& reader_;
    const ReflectedFunction& function_;
    const Program& owner_;
    const runtime::ProgramData& program_;
};

}  // namespace

TaskEnd read_task(Reader& reader, const Node& node, const ReflectedFunction& task, const Program& owner) {
    if (node.kind == Node::Kind::Null) return {};
    if (node.kind != Node::Kind::Map) return {read_task_result(node, reader.diagnostics)};
    return StandInReader(reader, task, owner).task(node);
}

std::vector<Wall> read_sight(Reader& reader, const Node& map, const ReflectedFunction& query,
                             const Program& owner) {
    return StandInReader(reader, query, owner).sight(map);
}

}  // namespace formic::scenario
