#include "tools/scenario/scenario.hpp"

#include <formic/reflection.hpp>

namespace formic::scenario {

void add_inputs(Scenario& scenario, std::span<const Program> programs) {
    for (const Program& program : programs) {
        for (const std::string_view file : program.reflection().files) scenario.inputs.emplace_back(file);
    }
}

Error refused_reload(const Location& step, const Error& cause) {
    std::vector<Diagnostic> all(cause.diagnostics().begin(), cause.diagnostics().end());
    all.push_back(step.diagnose("nothing is reloaded, and the old behaviour goes on"));
    return Error(std::move(all));
}

}  // namespace formic::scenario
