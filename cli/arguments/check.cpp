#include "arguments/flags.hpp"

namespace formic::cli {

void add_check(CLI::App& /*parent*/, Action& /*action*/) {}

}  // namespace formic::cli
