#include "automaton/job.hpp"

#include <algorithm>

#include <fmt/core.h>

#include <formic/reflection.hpp>

#include "automata/table.hpp"
#include "base/output_file.hpp"
#include "base/text.hpp"
#include "console.hpp"
#include "formats/files.hpp"
#include "formats/text_forms.hpp"
#include "loader/library.hpp"
#include "tools/scenario/find.hpp"

namespace formic::cli {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, 4> budget_flags{
    {{" steps", "--max-steps"},
     {" combinations", "--max-combinations"},
     {" effort", "--effort"},
     {"", "--max-states"}}};

bool is_yaml(const std::string& path) {
    const std::string name = formats::fold_case(path);
    return name.ends_with(".yaml") || name.ends_with(".yml");
}

void write_doubts(const automaton_files::Doubts& doubts) {
    for (const Diagnostic& doubt : doubts)
        write_note(fmt::format("{}:{}:{}: note: {}\n", doubt.file, doubt.line, doubt.column, doubt.text));
}

// The libraries do not know the flags that set their budgets.
Error with_advice(const Error& error, const std::string& file) {
    std::vector<Diagnostic> problems(error.diagnostics().begin(), error.diagnostics().end());
    for (Diagnostic& problem : problems) {
        if (problem.file.empty()) problem.file = file;
        const std::size_t budget =
            std::min(problem.text.find("the budget of"), problem.text.find("its budget,"));
        if (budget == std::string::npos) continue;
        const auto* flag = budget_flags.begin();
        while (problem.text.find(flag->first, budget) == std::string::npos) ++flag;
        problem.text += fmt::format("; raise it with {}", flag->second);
    }
    return Error(std::move(problems));
}

}  // namespace

Job::Job(const AutomatonCommand& given) : command(given), output_(given.output) {
    budget = {command.max_states.value_or(budget.states), command.max_steps.value_or(budget.steps)};
    const bool is_for_the_automaton = command.verb == Verb::Determinize || command.verb == Verb::Transfer;
    if (is_for_the_automaton && !output_ && !command.json) output_ = "-";
    operands_.push_back(load(command.first));
    if (command.second) operands_.push_back(load(*command.second));
    if (output_) check_output();
    if (compares_behaviors()) return;
    flatten_behaviors();
    if (has_second() || command.verb == Verb::Partitions || command.verb == Verb::Degradation) note_gaps();
}

bool Job::compares_behaviors() const {
    return command.verb == Verb::Equivalent && !first().format && !second().format;
}

bool Job::writes_behavior() const {
    return command.verb == Verb::Minimize && !first().format && output_ &&
           (output_ == "-" || is_yaml(*output_));
}

equivalence::FlatBudget Job::flattening_budget() const {
    equivalence::FlatBudget whole{budget};
    whole.combinations = command.max_combinations.value_or(whole.combinations);
    whole.solver.effort = static_cast<std::uint32_t>(command.effort.value_or(whole.solver.effort));
    return whole;
}

// Together, so that they have the same letters.
void Job::flatten_behaviors() {
    std::vector<std::string> paths;
    for (const InputFile& operand : operands_) {
        if (!operand.format) paths.push_back(operand.path);
    }
    if (paths.empty()) return;
    std::vector<automata::Automaton> machines = take(equivalence::flatten(paths, flattening_budget()));
    auto next = machines.begin();
    for (InputFile& operand : operands_) {
        if (!operand.format) operand.automaton = std::move(*next++);
    }
}

void Job::note_gaps() const {
    for (const InputFile& operand : operands_) {
        const auto find_gap = [&] { return automata::Table(operand.automaton, nullptr, budget).gap(); };
        if (const std::optional<std::string> gap = take(automata::guarded(find_gap))) {
            write_note(
                fmt::format("{}: note: {}; what is unspecified matches only what is unspecified alike\n",
                            operand.path, *gap));
        }
    }
}

void Job::check_output() const {
    const std::string& path = *output_;
    if (command.verb == Verb::Equivalent && !compares_behaviors())
        throw Error("--scenario needs two behaviours");
    if (path == "-") {
        if (command.json) throw Error("--json and the result cannot share standard output; give it a file");
        return;
    }
    for (const InputFile& operand : operands_) {
        if (scenario::same_file(path, operand.path))
            throw error_in(path, "this is an input; give the output another name");
        if (operand.format) continue;
        const Result<Program> program = loader::Library({loader::read_draft(operand.path)}).compile(0);
        if (!program) throw program.error();
        for (const std::string_view used : program->reflection().files) {
            if (scenario::same_file(path, std::string(used)))
                throw error_in(path, "an input uses this file; give the output another name");
        }
    }
    if (compares_behaviors()) {
        if (!is_yaml(path)) throw error_in(path, "give the scenario the ending .yaml");
    } else if (!writes_behavior() && !automaton_files::format_named(path)) {
        throw error_in(
            path, "give the output the ending .dot, .kiss2 or .csv; only a minimised behaviour can be .yaml");
    }
}

InputFile Job::load(const std::string& path) const {
    const Result<automaton_files::File> file = formats::read_file(path);
    if (!file) throw file.error();
    const std::optional<automaton_files::Format> format = automaton_files::format_of(*file);
    if ((format ? format : automaton_files::format_named(path)) == automaton_files::Format::Csv)
        write_doubts(automaton_files::ignored_columns(*file));
    if (!format) return {path};
    automaton_files::Doubts doubts;
    Result<automata::Automaton> automaton = automaton_files::read(*file, *format, doubts, budget);
    write_doubts(doubts);
    if (!automaton) throw with_advice(automaton.error(), path);
    return {path, *std::move(automaton), format};
}

automata::Automaton Job::to_pair(const InputFile& operand) const {
    automata::Automaton automaton = operand.automaton;
    for (automata::State& state : automaton.states) state.initial = state.initial && !command.ignore_initial;
    return automaton;
}

void Job::fail(const Error& error) const {
    throw with_advice(error,
                      has_second() ? fmt::format("{} and {}", first().path, second().path) : first().path);
}

void Job::say(const std::string& text, const Json& json) const {
    if (command.json) write_output(json_line(json));
    say(text);
}

void Job::say(const std::string& text) const {
    if (!command.json && output_ != "-") write_output(text + '\n');
}

void Job::deliver(const automata::Automaton& automaton) const {
    if (!output_) return;
    const automaton_files::Format own = first().format.value_or(automaton_files::Format::Dot);
    const Result<std::string> text =
        automaton_files::write(automaton, automaton_files::format_named(*output_).value_or(own));
    if (!text) throw with_advice(text.error(), *output_);
    deliver(*text);
}

void Job::deliver(const std::string& text) const {
    if (output_ == "-") return write_output(text);
    if (scenario::has_content(*output_) && !holds_earlier_output())
        throw error_in(*output_, scenario::objection_to_replacing("not as this command writes it"));
    if (const Status written = write_file(*output_, text); !written) throw written.error();
}

bool Job::holds_earlier_output() const {
    if (writes_behavior()) return scenario::holds_written_behavior(*output_);
    const Result<automaton_files::File> file = formats::read_file(*output_);
    if (!file) return false;
    const std::string& text = (*file)->text();
    if (compares_behaviors()) return text.starts_with("scenario: difference\n") && !contains(text, "# ");
    const automaton_files::Format format = *automaton_files::format_named(*output_);
    automaton_files::Doubts ignored;
    const Result<automata::Automaton> automaton = automaton_files::read(*file, format, ignored, budget);
    if (!automaton) return false;
    const Result<std::string> again = automaton_files::write(*automaton, format);
    return again && *again == text;
}

std::string as_arguments(const std::vector<std::string>& words) {
    const auto is_plain = [](char c) { return is_letter_or_digit(c) || contains("_-+.,:/@", {&c, 1}); };
    std::string line;
    for (const std::string& word : words) {
        if (!line.empty()) line += ' ';
        if (!word.empty() && std::ranges::all_of(word, is_plain)) {
            line += word;
            continue;
        }
        line += '\'';
        for (const char c : word) line += c == '\'' ? std::string(R"('\'')") : std::string(1, c);
        line += '\'';
    }
    return line;
}

}  // namespace formic::cli
