// Stand-ins for host functions.
#include <algorithm>

#include "formats/files.hpp"
#include "formats/reading.hpp"
#include "formats/text_forms.hpp"
#include "tools/scenario/reader.hpp"

namespace formic::scenario {
namespace {

using formats::Node;

std::vector<Type> argument_types(const ReflectedFunction& function) {
    std::vector<Type> types(function.arguments.size());
    std::ranges::transform(function.arguments, types.begin(), &ReflectedType::base);
    return types;
}

std::optional<GivenResult> read_result(Reader& reader, const Node& node, const ReflectedType& type,
                                       const Program& owner) {
    if (is_collection(type.base)) return read_list_result(reader, node, type, owner);
    const std::optional<Given> value = read_constant(reader, node, value_type(type, owner));
    return value ? std::optional(GivenResult{type.base, false, {*value}}) : std::nullopt;
}

StandIn read_stand_in(Reader& reader, const formats::Entry& entry, std::size_t behavior,
                      const ReflectedFunction& function) {
    StandIn stand_in{entry.key, behavior, argument_types(function)};
    const Program& owner = reader.names.programs()[behavior];
    if (function.kind == ReflectedFunction::Kind::Task) {
        stand_in.task = read_task(reader, entry.value, function, owner);
        if (const Node* value = entry.value.find("value"); value != nullptr && function.result)
            stand_in.result = read_result(reader, *value, *function.result, owner);
    } else if (function.result && entry.value.kind == Node::Kind::Map) {
        stand_in.walls = read_sight(reader, entry.value, function, owner);
        stand_in.result = GivenResult{Type::Bool, false, {Value(false)}};
    } else if (function.result) {
        stand_in.result = read_result(reader, entry.value, *function.result, owner);
    } else if (entry.value.kind != Node::Kind::Null) {
        formats::report_expected(entry.value, "no value, since an action has no result", reader.diagnostics);
    }
    return stand_in;
}

// Such as `gate.has_key: true`.
std::optional<StandIn> read_own_result(Reader& reader, const formats::Entry& entry, std::size_t dot) {
    const Text& key = entry.key;
    const Text name{key.value.substr(dot + 1), key.where};
    const std::optional<AgentRef> who = reader.names.select({key.value.substr(0, dot), key.where});
    const ReflectedFunction* function = who ? reader.names.host_function(*who, name) : nullptr;
    if (function == nullptr) return std::nullopt;
    if (function->kind != ReflectedFunction::Kind::Query) {
        reader.diagnostics.error(key.where, "only the result of a query can differ by agent");
        return std::nullopt;
    }
    if (!reader.written_stand_ins.contains(name.value))
        reader.diagnostics.error(key.where, "give '" + name.value + "' a stand-in for all agents too");
    return StandIn{name,
                   reader.scenario.agents[who->entry].behavior,
                   argument_types(*function),
                   read_result(reader, entry.value, *function->result, reader.names.program(*who)),
                   std::nullopt,
                   who};
}

bool binds_alike(const ReflectedType& a, const ReflectedType& b) {
    return a.base == b.base && std::ranges::equal(a.parts, b.parts, binds_alike);
}

bool declares_alike(const Program& program, const ReflectedFunction& function) {
    const auto& declared = program.reflection().host_functions;
    return std::ranges::any_of(declared, [&](const ReflectedFunction& other) {
        return other.name == function.name && other.kind == function.kind &&
               argument_types(other) == argument_types(function) &&
               (other.result && function.result ? binds_alike(*other.result, *function.result)
                                                : !other.result && !function.result);
    });
}

}  // namespace

std::vector<StandIn> read_host(Reader& reader, const Node& map) {
    std::unordered_multimap<std::string_view, std::pair<std::size_t, const ReflectedFunction*>> declared;
    std::vector<std::string_view> names;
    const std::vector<Program>& programs = reader.names.programs();
    for (std::size_t i = 0; i < programs.size(); ++i) {
        for (const auto& function : programs[i].reflection().host_functions) {
            declared.insert({function.name, {i, &function}});
            names.push_back(function.name);
        }
    }
    std::vector<StandIn> stand_ins;
    const auto entries = formats::read_entries(map, "host functions and their results", reader.diagnostics);
    for (const auto& entry : entries) {
        const std::string& name = entry.key.value;
        if (name.find('.') != std::string::npos) continue;
        reader.written_stand_ins[name] = &entry;
        const auto [first, last] = declared.equal_range(name);
        std::for_each(first, last, [&](const auto& found) {
            stand_ins.push_back(read_stand_in(reader, entry, found.second.first, *found.second.second));
        });
        if (first != last || !reader.names.complete()) continue;
        const bool worth_a_hint = reader.unclaimed_stand_ins.size() < Diagnostics::limit;
        reader.unclaimed_stand_ins.emplace(
            name, error_at(entry.key.where, "no behaviour here has a host function '" + name + "'" +
                                                (worth_a_hint ? did_you_mean(name, names) : "")));
    }
    for (const auto& entry : entries) {
        const std::size_t dot = entry.key.value.rfind('.');
        if (auto own = dot != std::string::npos ? read_own_result(reader, entry, dot) : std::nullopt)
            stand_ins.push_back(std::move(*own));
    }
    return stand_ins;
}

void read_first_host(Reader& reader, const Node& node) {
    Scenario& scenario = reader.scenario;
    for (const Node& part : formats::one_or_many(node)) {
        if (part.kind != Node::Kind::Scalar || !formats::fold_case(part.text.value).ends_with(".lua")) {
            std::ranges::move(read_host(reader, part), std::back_inserter(scenario.host));
            continue;
        }
        scenario.inputs.push_back((reader.folder / part.text.value).string());
        const auto file = formats::read_file(scenario.inputs.back());
        if (file) {
            scenario.host_files.push_back(*file);
        } else {
            reader.diagnostics.error(part.text.where, file.error().diagnostics().front().text);
        }
    }
}

std::vector<StandIn> stand_ins_for_new_functions(Reader& reader, std::span<const Program> before) {
    if (const Node* next = reader.next_step != nullptr ? reader.next_step->find("host") : nullptr) {
        for (const formats::Entry& entry : next->entries) reader.written_stand_ins[entry.key.value] = &entry;
    }
    std::vector<StandIn> stand_ins;
    const std::vector<Program>& programs = reader.names.programs();
    for (std::size_t i = 0; i < programs.size(); ++i) {
        for (const auto& function : programs[i].reflection().host_functions) {
            if (i < before.size() && declares_alike(before[i], function)) continue;
            const std::string name(function.name);
            reader.unclaimed_stand_ins.erase(name);
            const auto written = reader.written_stand_ins.find(name);
            if (written != reader.written_stand_ins.end())
                stand_ins.push_back(read_stand_in(reader, *written->second, i, function));
        }
    }
    return stand_ins;
}

}  // namespace formic::scenario
