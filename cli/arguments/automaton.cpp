#include "arguments/flags.hpp"

namespace formic::cli {

void add_automaton(CLI::App& /*parent*/, Action& /*action*/) {}

}  // namespace formic::cli
