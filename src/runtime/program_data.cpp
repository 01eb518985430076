#include "runtime/program_data.hpp"

#include <fmt/core.h>

#include "base/diagnostics.hpp"

namespace formic {

std::string_view Program::name() const {
    return data_->name;
}

namespace runtime {

std::string ProgramData::path(StateIndex state) const {
    if (state <= root_state) return {};
    const State& inner = states[state];
    return inner.parent == root_state ? inner.name : path(inner.parent) + "." + inner.name;
}

Result<StateIndex> ProgramData::find_state(std::string_view ending) const {
    const std::string_view last = ending.substr(ending.rfind('.') + 1);
    const std::string dotted = fmt::format(".{}", ending);
    std::vector<StateIndex> matches;
    for (StateIndex state = root_state + 1; state < states.size(); ++state) {
        if (states[state].name != last) continue;
        const std::string whole = path(state);
        if (whole == ending) return state;
        if (whole.ends_with(dotted)) matches.push_back(state);
    }
    if (matches.size() == 1) return matches[0];
    if (matches.size() > 1) {
        return Error(fmt::format("'{}' could be '{}' or '{}'; give its path", ending, path(matches[0]),
                                 path(matches[1])));
    }
    NearestName nearest(ending);
    for (StateIndex state = root_state + 1; state < states.size(); ++state) {
        nearest.consider(last == ending ? states[state].name : path(state));
    }
    return Error(fmt::format("'{}' has no state '{}'{}", name, ending, nearest.hint()));
}

Program ProgramData::wrap(ProgramData data) {
    return Program(std::make_shared<const ProgramData>(std::move(data)));
}

}  // namespace runtime
}  // namespace formic
