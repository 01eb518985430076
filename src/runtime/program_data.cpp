#include "runtime/program_data.hpp"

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

Program ProgramData::wrap(ProgramData data) {
    return Program(std::make_shared<const ProgramData>(std::move(data)));
}

}  // namespace runtime
}  // namespace formic
