#include "arguments/flags.hpp"
#include "check/command.hpp"
#include "tools/analysis/budget.hpp"

namespace formic::cli {

void add_check(CLI::App& parent, Action& action) {
    CLI::App& app = *parent.add_subcommand("check", "Find bugs in behaviours without running them");
    auto& command = command_of<CheckCommand>(app, action);
    app.add_option("PATH", command.paths, "Behaviours, scenarios, or folders to search for behaviours")
        ->required()
        ->type_name("");
    add_number(app,
               {"--effort", "N", 1, analysis::Budget::most_effort,
                "How hard to try before saying 'unknown' (default: 5000)"},
               command.effort);
    app.add_flag("--json", command.json, "Print JSON Lines");
}

}  // namespace formic::cli
