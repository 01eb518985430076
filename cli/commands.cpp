#include "commands.hpp"

#include <algorithm>
#include <limits>

#include <formic/load.hpp>

#include "formats/files.hpp"
#include "loader/attachments.hpp"
#include "loader/library.hpp"
#include "models.hpp"
#include "reporter.hpp"
#include "tools/disassembler/disassemble.hpp"
#include "tools/graph/graph.hpp"
#include "tools/scenario/find.hpp"
#include "tools/scenario/read.hpp"
#include "tools/scenario/run.hpp"

namespace formic::cli {
namespace {

using scenario::Scenario;
using scenario::Summary;

constexpr std::uint64_t default_ticks = 60;

Exit outcome(const Summary& summary) {
    if (summary.refusals > 0) return Exit::BadInput;
    return summary.passed() ? Exit::Fine : Exit::Failed;
}

std::unique_ptr<Reporter> make_reporter(bool json) {
    return json ? make_json_reporter() : make_text_reporter();
}

Result<Scenario> prepare(const RunCommand& command) {
    const auto file = formats::read_file(command.file);
    if (!file) return file.error();
    Result<Scenario> plan = scenario::plan_for(*file, command.agents, command.host);
    const std::uint64_t usual = scenario::holds_scenario(*file) ? 0 : default_ticks;
    const std::uint64_t ticks =
        command.ticks.value_or(command.watch ? std::numeric_limits<std::uint64_t>::max() : usual);
    if (plan) plan->steps.emplace_back(scenario::Advance{ticks});
    return plan;
}

Result<Summary> play(Result<Scenario> plan, const RunFlags& flags, Reporter& reporter,
                     scenario::RunOptions options = {}) {
    if (!plan) return plan.error();
    plan->seed = flags.seed.value_or(plan->seed);
    options.threads = static_cast<std::uint32_t>(flags.threads.value_or(1));
    options.trace = flags.trace;
    return scenario::run(*plan, options, reporter);
}

}  // namespace

Result<Exit> execute(const RunCommand& command) {
    const auto reporter = make_reporter(command.flags.json);
    Result<Scenario> plan = prepare(command);
    scenario::RunOptions options{.record = command.record};
    if (plan && command.watch) {
        go_live();
        options.watch_until = interrupted;
        write_note("Watching the behaviours' files. Ctrl-C ends the run.\n");
    }
    const Result<Summary> summary = play(std::move(plan), command.flags, *reporter, std::move(options));
    if (!summary) return summary.error();
    reporter->summarize(*summary);
    return outcome(*summary);
}

Result<Exit> execute(const ReplayCommand& command) {
    auto replacements = load_all(command.replacements);
    if (!replacements) return replacements.error();
    const auto reporter = make_reporter(command.json);
    const auto summary = scenario::run_replay(
        command.file, {command.tick, command.why, std::move(*replacements), command.trace}, *reporter);
    if (!summary) return summary.error();
    reporter->summarize(*summary);
    return summary->difference ? Exit::Failed : Exit::Fine;
}

Result<Exit> execute(const TestCommand& command) {
    const auto files = scenario::find_scenarios(command.paths);
    if (!files) return files.error();
    const auto reporter = make_reporter(command.flags.json);
    Exit worst = Exit::Fine;
    std::size_t passed = 0;
    for (const std::string& path : *files) {
        const auto file = formats::read_file(path);
        const Result<Summary> summary =
            file ? play(scenario::read_scenario(*file), command.flags, *reporter) : file.error();
        if (summary) {
            reporter->judge(path, *summary);
        } else {
            write_error(summary.error());
            write_note("ERROR " + path + '\n');
        }
        const Exit exit = summary ? outcome(*summary) : Exit::BadInput;
        if (exit == Exit::Fine) ++passed;
        worst = std::max(worst, exit);
    }
    reporter->tally(passed, files->size() - passed);
    return worst;
}

Status execute(const GraphCommand& command) {
    const bool is_fuzzy_file = loader::attachment_kind(command.file) == loader::AttachmentKind::Fuzzy;
    const bool is_plot = is_fuzzy_file || command.fuzzy || command.curve;
    const std::string format = command.format.value_or(is_plot ? "svg" : "dot");
    if (is_plot && format != "svg")
        return Error(command.curve ? "a curve is drawn only as SVG" : "a fuzzy system is drawn only as SVG");
    if (is_fuzzy_file && command.curve)
        return Error("a fuzzy system has no curves; --curve takes a behaviour");
    if (is_fuzzy_file) return draw_fuzzy_file(command.file);
    const auto draft = scenario::read_behavior(command.file, "graph draws a behaviour");
    if (!draft) return draft.error();
    loader::Library library({*draft});
    const Result<Program> program = library.compile(0);
    if (!program) return program.error();
    if (format == "svg") return draw_plots(*library.model_of(0), command.fuzzy, command.curve);
    write_output(format == "mermaid" ? graph::to_mermaid(*program) : graph::to_dot(*program));
    return {};
}

Status execute(const DisassembleCommand& command) {
    const auto draft = scenario::read_behavior(command.file, "disassemble takes a behaviour");
    if (!draft) return draft.error();
    const Result<Program> program = loader::Library({*draft}).compile(0);
    if (!program) return program.error();
    write_output(disassembler::disassemble(*program));
    return {};
}

}  // namespace formic::cli
