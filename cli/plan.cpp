#include "plan.hpp"

#include "formats/files.hpp"
#include "tools/scenario/read.hpp"

namespace formic::cli {

bool holds_scenario(const std::shared_ptr<const SourceFile>& file) {
    // This spares most behaviours from being parsed twice.
    const auto has = [&](std::string_view key) { return file->text().find(key) != std::string::npos; };
    if (!has("scenario") && !has("agents") && !has("steps")) return false;
    const Result<bool> answer = scenario::is_scenario(file);
    return answer && *answer;
}

Result<scenario::Scenario> plan_for(const std::shared_ptr<const SourceFile>& file,
                                    std::optional<std::uint64_t> agents,
                                    const std::optional<std::string>& host) {
    Result<scenario::Scenario> plan = holds_scenario(file)
                                          ? scenario::read_scenario(file, agents)
                                          : scenario::scenario_for_behavior(*file, agents.value_or(1));
    if (plan && host) {
        const auto functions = formats::read_file(*host);
        if (!functions) return functions.error();
        plan->host_files.push_back(*functions);
        plan->inputs.push_back(*host);
    }
    return plan;
}

}  // namespace formic::cli
