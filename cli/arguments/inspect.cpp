#include "arguments/flags.hpp"

namespace formic::cli {

void add_inspect(CLI::App& /*parent*/, Action& /*action*/) {}

}  // namespace formic::cli
