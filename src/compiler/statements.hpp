#pragma once

#include "compiler/unit.hpp"

namespace formic::compiler {

runtime::Code compile_statements(const model::Statements& statements, Site site, Unit& unit);

}  // namespace formic::compiler
