#pragma once

#include <string>

#include <formic/program.hpp>

namespace formic::disassembler {

/// The compiled form as text; docs/disassembly.md explains it. One source always gives the same text.
std::string disassemble(const Program& program);

}  // namespace formic::disassembler
