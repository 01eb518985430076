#include <memory>
#include <mutex>
#include <utility>

#include <formic/program.hpp>
#include <formic/reflection.hpp>

#include "program/program_data.hpp"
#include "program/reflect.hpp"

namespace formic {
namespace {

// What every `Program` points to.
struct SharedProgram : runtime::ProgramData {
    explicit SharedProgram(runtime::ProgramData data) : runtime::ProgramData(std::move(data)) {}

    mutable std::once_flag reflected;
    mutable Reflection reflection;
};

}  // namespace

Program runtime::ProgramData::wrap(ProgramData data) {
    return Program(std::make_shared<const SharedProgram>(std::move(data)));
}

std::string_view Program::name() const {
    return data_->name;
}

const Reflection& Program::reflection() const {
    const auto& shared = static_cast<const SharedProgram&>(*data_);
    std::call_once(shared.reflected, [&] { shared.reflection = runtime::reflect(shared); });
    return shared.reflection;
}

std::string Program::state_path(std::uint32_t state) const {
    if (state >= data_->states.size() - runtime::root_state) return {};
    return data_->path(static_cast<runtime::StateIndex>(state + runtime::root_state));
}

}  // namespace formic
