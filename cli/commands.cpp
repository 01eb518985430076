#include "commands.hpp"

#include <algorithm>

#include "convert.hpp"
#include "formats/files.hpp"
#include "formats/library.hpp"
#include "graph/graph.hpp"
#include "reporter.hpp"
#include "scenario/cast.hpp"
#include "scenario/find.hpp"
#include "scenario/read.hpp"
#include "scenario/run.hpp"

namespace formic::cli {
namespace {

using scenario::Scenario;
using scenario::Summary;

constexpr std::uint64_t default_ticks = 60;

Exit refuse(const Error& error) {
    write_error(error);
    return Exit::BadInput;
}

Exit outcome(const Summary& summary) {
    return summary.passed() ? Exit::Fine : Exit::Failed;
}

std::unique_ptr<Reporter> make_reporter(const RunFlags& flags) {
    return flags.json ? make_json_reporter() : make_text_reporter();
}

// What cannot be read as a scenario goes to the behaviour loader, which knows more formats.
bool holds_scenario(const std::shared_ptr<const SourceFile>& file) {
    const Result<bool> answer = scenario::is_scenario(file);
    return answer && *answer;
}

Result<formats::Draft> read_behavior(const std::string& path, const std::string& purpose) {
    const auto file = formats::read_file(path);
    if (!file) return file.error();
    if (holds_scenario(*file)) return error_in(path, "this is a scenario; " + purpose);
    return scenario::draft_of(**file);
}

Result<Scenario> read_test(const std::string& path) {
    const auto file = formats::read_file(path);
    if (!file) return file.error();
    return scenario::read_scenario(*file);
}

Result<Scenario> prepare(const RunCommand& command) {
    const auto file = formats::read_file(command.file);
    if (!file) return file.error();
    const bool written = holds_scenario(*file);
    Result<Scenario> plan = written ? scenario::read_scenario(*file, command.agents)
                                    : scenario::scenario_for_behavior(**file, command.agents.value_or(1));
    if (plan)
        plan->steps.emplace_back(scenario::Advance{command.ticks.value_or(written ? 0 : default_ticks)});
    return plan;
}

Result<Summary> play(Result<Scenario> plan, const RunFlags& flags, Reporter& reporter) {
    if (!plan) return plan.error();
    plan->seed = flags.seed.value_or(plan->seed);
    const auto threads = static_cast<std::uint32_t>(flags.threads.value_or(1));
    return scenario::run(*plan, {.threads = threads, .trace = flags.trace}, reporter);
}

}  // namespace

Exit execute(const RunCommand& command) {
    const auto reporter = make_reporter(command.flags);
    const Result<Summary> summary = play(prepare(command), command.flags, *reporter);
    if (!summary) return refuse(summary.error());
    reporter->summarize(*summary);
    return outcome(*summary);
}

Exit execute(const TestCommand& command) {
    const auto files = scenario::find_scenarios(command.paths);
    if (!files) return refuse(files.error());
    const auto reporter = make_reporter(command.flags);
    Exit worst = Exit::Fine;
    std::size_t passed = 0;
    for (const std::string& file : *files) {
        const Result<Summary> summary = play(read_test(file), command.flags, *reporter);
        if (summary) reporter->judge(file, *summary);
        const Exit exit = summary ? outcome(*summary) : refuse(summary.error());
        if (!summary) write_note("ERROR " + file + '\n');
        if (exit == Exit::Fine) ++passed;
        worst = std::max(worst, exit);
    }
    reporter->tally(passed, files->size() - passed);
    return worst;
}

Exit execute(const GraphCommand& command) {
    const auto draft = read_behavior(command.file, "graph draws a behaviour");
    if (!draft) return refuse(draft.error());
    const Result<Program> program =
        formats::Library({*draft}, formats::Library::Search::AlsoBesideTheFile).compile(0);
    if (!program) return refuse(program.error());
    write_output(command.format == "mermaid" ? graph::to_mermaid(*program) : graph::to_dot(*program));
    return Exit::Fine;
}

Exit execute(const ConvertCommand& command) {
    auto draft = read_behavior(command.file, "convert takes a behaviour");
    if (!draft) return refuse(draft.error());
    const Status converted = convert(command, std::move(*draft));
    return converted ? Exit::Fine : refuse(converted.error());
}

}  // namespace formic::cli
