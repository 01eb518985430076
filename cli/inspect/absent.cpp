#include "console.hpp"
#include "inspect/inspect.hpp"

namespace formic::cli {

Exit execute(const InspectCommand& /*command*/) {
    write_error(Error("this build has no inspector; install cpp-httplib, and build Formic again"));
    return Exit::BadInput;
}

}  // namespace formic::cli
