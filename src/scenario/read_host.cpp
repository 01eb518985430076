// Stand-ins for host functions.
#include <algorithm>
#include <array>

#include "formats/reading.hpp"
#include "scenario/reader.hpp"

namespace formic::scenario {
namespace {

using detail::TaskResult;
using formats::Node;

constexpr std::array<std::string_view, 2> task_keys{"result", "after"};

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

TaskEnd read_task(Reader& reader, const Node& node) {
    if (node.kind == Node::Kind::Null) return {};
    if (node.kind != Node::Kind::Map) return {read_task_result(node, reader.diagnostics)};
    formats::check_keys(node, task_keys, "the stand-in for a task", reader.diagnostics);
    TaskEnd end;
    if (const Node* result = node.find("result")) end.result = read_task_result(*result, reader.diagnostics);
    if (const Node* after = node.find("after")) {
        end.after = to_flicks(read_delay(reader, *after));
        if (end.result == TaskResult::None)
            reader.diagnostics.error(after->text.where, "'running' never ends, so it takes no 'after'");
    }
    return end;
}

StandIn read_stand_in(Reader& reader, const formats::Entry& entry, std::size_t behavior,
                      const runtime::HostDeclaration& function) {
    StandIn stand_in{entry.key, behavior, function.arguments};
    if (function.task) {
        stand_in.task = read_task(reader, entry.value);
    } else if (function.result) {
        stand_in.result = read_constant(reader, entry.value, *function.result);
    } else if (entry.value.kind != Node::Kind::Null) {
        formats::report_expected(entry.value, "no value, since an action has no result", reader.diagnostics);
    }
    return stand_in;
}

}  // namespace

std::vector<StandIn> read_host(Reader& reader, const Node& map) {
    std::unordered_multimap<std::string_view, std::pair<std::size_t, const runtime::HostDeclaration*>>
        declared;
    std::vector<std::string_view> names;
    for (std::size_t i = 0; i < reader.scenario.behaviors.size(); ++i) {
        for (const auto& function : runtime::ProgramData::of(reader.scenario.behaviors[i]).host) {
            declared.insert({function.name, {i, &function}});
            names.push_back(function.name);
        }
    }
    std::vector<StandIn> stand_ins;
    for (const auto& entry :
         formats::read_entries(map, "host functions and their results", reader.diagnostics)) {
        const std::string& name = entry.key.value;
        const auto [first, last] = declared.equal_range(name);
        std::for_each(first, last, [&](const auto& found) {
            stand_ins.push_back(read_stand_in(reader, entry, found.second.first, *found.second.second));
        });
        if (first != last || !reader.names.complete() || reader.diagnostics.full()) continue;
        reader.diagnostics.error(entry.key.where, "no behaviour here has a host function '" + name + "'" +
                                                      did_you_mean(name, names));
    }
    return stand_ins;
}

}  // namespace formic::scenario
