#include "record/recorded_programs.hpp"

#include <memory>
#include <vector>

#include <fmt/core.h>

namespace formic::replay {
namespace {

using runtime::MemoryDescription;

std::string yaml_string(std::string_view text) {
    std::string spelt = "\"";
    for (const char c : text) spelt.append(c == '"' || c == '\\' ? 1 : 0, '\\').push_back(c);
    return spelt + '"';
}

// The keys of a state in YAML. The machines of a tree are left out, since nothing would run them.
std::string outline_of_root(const MemoryDescription& description) {
    std::vector<std::string> children(description.states.size());
    const auto keys_of = [&](std::size_t state) {
        if (children[state].empty() || !description.states[state].tree.empty()) return std::string();
        return fmt::format("parallel: {}, states: {{{}}}", description.states[state].has_regions,
                           std::exchange(children[state], {}));
    };
    for (std::size_t state = description.states.size() - 1; state > runtime::root_state; --state) {
        children[description.states[state].parent].insert(
            0, fmt::format("{}: {{{}}}, ", yaml_string(description.states[state].name), keys_of(state)));
    }
    return keys_of(runtime::root_state);
}

}  // namespace

Result<Program> RecordedPrograms::compile(const runtime::Keyframe::Source& source) {
    std::string key = runtime::encode(source);
    if (const auto known = compiled_.find(key); known != compiled_.end()) return known->second;
    runtime::Origin origin{{}, source.given, source.own, source.on_disk};
    for (const auto& [path, name, text] : source.files)
        origin.files.push_back({path, std::make_shared<SourceFile>(name, text)});
    return compiled_.emplace(std::move(key), compile_(origin)).first->second;
}

Result<Program> RecordedPrograms::compile_text(std::string text) {
    const std::string file = "outline.yaml";
    return compile({.files = {{file, file, std::move(text)}}, .given = 1});
}

Result<Program> RecordedPrograms::outline(const MemoryDescription& description) {
    const auto declare = [&](Role role) {
        std::string all;
        for (const runtime::VariableMemory& variable : description.variables) {
            const std::string type =
                variable.shape ? variable.shape->spell() : std::string(name_of(variable.type()));
            const std::string one =
                fmt::format("{}: {{type: {}}}, ", yaml_string(variable.name), yaml_string(type));
            // Its name may be the very thing that is refused.
            if (variable.role == role && compile_text(fmt::format("vars: {{{}}}", one))) all += one;
        }
        return all;
    };
    return compile_text(fmt::format("{{behavior: {}, params: {{{}}}, inputs: {{{}}}, vars: {{{}}}, {}}}",
                                    yaml_string(description.name), declare(Role::Param), declare(Role::Input),
                                    declare(Role::Var), outline_of_root(description)));
}

}  // namespace formic::replay
