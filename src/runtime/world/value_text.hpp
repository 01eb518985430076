#pragma once

#include <string>

#include <formic/value.hpp>

#include "runtime/agents/agent_directory.hpp"
#include "runtime/agents/symbols.hpp"

namespace formic::runtime {

/// Adds the value as `log` shows it.
void write_value(Buffer<char>& text, const Value& value, const Symbols& symbols,
                 const AgentDirectory& agents);
std::string value_text(const Value& value, const Symbols& symbols, const AgentDirectory& agents);

}  // namespace formic::runtime
