#include "commands.hpp"

namespace formic::cli {

Status execute(const InspectCommand& /*command*/) {
    return Error("this build has no inspector; install cpp-httplib, and build Formic again");
}

}  // namespace formic::cli
