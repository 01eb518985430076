// The commands that change a world.
#include <bit>
#include <cmath>
#include <limits>

#include <nlohmann/json.hpp>

#include "inspector/live.hpp"

namespace formic::inspector {
namespace {

std::optional<float> float_from(const Json& given) {
    if (!given.is_number() || std::abs(given.get<double>()) > std::numeric_limits<float>::max())
        return std::nullopt;
    return static_cast<float>(given.get<double>());
}

std::optional<Value> floats_from(const Json& given, Type type) {
    if (type != Type::Float && (!given.is_array() || given.size() != words_in(type))) return std::nullopt;
    Value::Bits bits{};
    for (std::uint32_t part = 0; part < words_in(type); ++part) {
        const std::optional<float> number = float_from(type == Type::Float ? given : given[part]);
        if (!number) return std::nullopt;
        bits[part] = std::bit_cast<std::uint32_t>(*number);
    }
    return Value(type, bits);
}

std::optional<Value> moment_from(const World& world, const Json& given) {
    if (given == "never") return Moment{};
    if (given == "now") return world.now();
    if (given.is_number() && given.get<double>() >= 0) return Moment::at(given.get<double>());
    return std::nullopt;
}

std::optional<Value> try_value_from(World& world, const Json& given, Type type) {
    if (holds_floats(type)) return floats_from(given, type);
    if (type == Type::Moment) return moment_from(world, given);
    if (type == Type::Bool && given.is_boolean()) return given.get<bool>();
    if (type == Type::Symbol && given.is_string()) return require(world.symbol(given.get<std::string>()));
    if (type == Type::Agent && given.is_null()) return Agent{};
    if (type == Type::Agent && given.is_string()) return parse_agent(given.get<std::string>());
    if (type != Type::Int || !given.is_number()) return std::nullopt;
    using Limits = std::numeric_limits<std::int32_t>;
    const auto number = given.get<double>();
    if (number != std::floor(number) || number < Limits::min() || number > Limits::max()) return std::nullopt;
    return static_cast<std::int32_t>(number);
}

Value value_from(World& world, std::string_view name, const Json& given, Type type) {
    if (is_collection(type))
        throw RequestError{
            RequestError::BadRequest,
            fmt::format("'{}' is a {}, which the inspector cannot change", name, name_of(type))};
    const std::optional<Value> value = try_value_from(world, given, type);
    if (!value)
        throw RequestError{RequestError::BadRequest,
                           fmt::format("'{}' takes a value of the type {}", name, name_of(type))};
    return *value;
}

runtime::AgentTable& table_in(Lens& lens, const Json& order) {
    const auto behavior = order.at("behavior").get<std::string>();
    runtime::AgentTable* const table = lens.simulation().agents().find(behavior);
    if (table == nullptr)
        throw RequestError{RequestError::BadRequest, fmt::format("there is no behaviour '{}'", behavior)};
    return *table;
}

void send_event(Lens& lens, const Json& order) {
    const runtime::AgentTable& table = table_in(lens, order);
    const Agent agent = agent_in(lens, order);
    const EventId event =
        require(lens.simulation().population_of(table).event(order.at("event").get<std::string>()));
    const runtime::EventType& event_type = lens.simulation().event_types()[event.id];
    std::vector<NamedValue> fields;
    if (order.contains("fields")) {
        for (const auto& [name, given] : order.at("fields").get_ref<const Json::object_t&>()) {
            const auto field = std::ranges::find_if(
                event_type.fields, [&key = name](const runtime::Field& own) { return own.name == key; });
            // Sending refuses a name that is unknown.
            fields.push_back({name, field != event_type.fields.end()
                                        ? value_from(lens.world(), name, given, field->initial.type())
                                        : Value()});
        }
    }
    require(agent != Agent{} ? lens.simulation().population_of(table).send(agent, event, fields)
                             : lens.simulation().population_of(table).broadcast(event, fields));
}

}  // namespace

Agent agent_in(Lens& lens, const Json& order) {
    if (!order.contains("agent")) return {};
    const Agent agent = parse_agent(order.at("agent").get<std::string>());
    const runtime::AgentTable* const table = lens.simulation().agents().table_of_living(agent);
    if (table == nullptr) require(Error("the agent is not alive"));
    if (order.contains("behavior") && table != &table_in(lens, order))
        require(Error("the agent has another behaviour"));
    return agent;
}

bool change_world(Lens& lens, const Json& order) {
    const Json& verb = order.at("do");
    if (verb == "send") {
        send_event(lens, order);
        return true;
    }
    if (verb != "set" && verb != "param" && verb != "global") return false;
    World& world = lens.world();
    const auto name = order.at("name").get<std::string>();
    const auto value_as = [&](Type type) { return value_from(world, name, order.at("value"), type); };
    const auto type_in = [&](const runtime::AgentTable& table) {
        return table.program().variables[require(table.variables().find(name))].type();
    };
    if (verb == "global") {
        require(
            world.set_global(name, value_as(require(lens.simulation().globals().declaration(name)).type())));
    } else if (verb == "param") {
        const runtime::AgentTable& table = table_in(lens, order);
        require(lens.simulation().population_of(table).set_param(name, value_as(type_in(table))));
    } else {
        const Agent agent = agent_in(lens, order);
        Population* const population = world.find(agent);
        if (population == nullptr) throw RequestError{RequestError::BadRequest, "'set' needs an agent"};
        require(population->set(agent, name, value_as(type_in(*lens.simulation().agents().table_of(agent)))));
    }
    return true;
}

}  // namespace formic::inspector
