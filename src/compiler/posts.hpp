#pragma once

#include "compiler/expressions.hpp"

namespace formic::compiler {

/// Checks and emits `raise`, `send`, `cancel`, `emit`, `spawn`, `despawn` or `log`.
void compile_post(const expr::Post& post, std::uint32_t offset, ExpressionCompiler& expressions,
                  StepEmitter& emitter, Unit& unit);

/// Reports each `cancel` that no `send` could give anything to withdraw.
void check_cancels(Unit& unit);

}  // namespace formic::compiler
