#pragma once

#include <map>
#include <string>
#include <utility>

#include "record/acts.hpp"
#include "record/player.hpp"

namespace formic::replay {

/// Compiles the behaviours that keyframes hold, each once.
class RecordedPrograms {
public:
    explicit RecordedPrograms(CompileOrigin compile) : compile_(std::move(compile)) {}

    Result<Program> compile(const runtime::Keyframe::Source& source);
    /// For a behaviour whose source no longer compiles: one with its data and its states and no code, in
    /// which its agents can still be looked at.
    Result<Program> outline(const runtime::MemoryDescription& description);

private:
    Result<Program> compile_text(std::string text);

    CompileOrigin compile_;
    std::map<std::string, Result<Program>> compiled_;  // By their sources.
};

}  // namespace formic::replay
