#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <utility>

#include <formic/formic.h>
#include <formic/program.hpp>

#include "conversions.hpp"
#include "handles.hpp"

namespace formic::c {

/// What a `formic_program` stands for. It makes the C copies of its reflection when they are first asked for.
/// Threads can share it.
class HostedProgram {
public:
    explicit HostedProgram(Program program) : program_(std::move(program)) {}

    static HostedProgram& of(formic_program program) {
        return *static_cast<HostedProgram*>(Handles::find(Kind::Program, program.id));
    }

    [[nodiscard]] const Program& program() const { return program_; }
    const formic_reflection* reflection();
    const char* state_path(std::uint32_t state);

private:
    Program program_;
    std::mutex mutex_;
    Loans loans_;
    const formic_reflection* reflection_ = nullptr;
    std::map<std::uint32_t, std::string> paths_;
};

}  // namespace formic::c
