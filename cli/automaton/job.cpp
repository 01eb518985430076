#include "automaton/job.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/core.h>

#include "automata/table.hpp"
#include "base/output_file.hpp"
#include "console.hpp"
#include "formats/files.hpp"
#include "scenario/find.hpp"

namespace formic::cli {
namespace {

using Verb = AutomatonCommand::Verb;

// The library does not know the flags that set its budget.
Error with_advice(const Error& error, const std::string& file) {
    Diagnostic problem = error.diagnostics().front();
    if (problem.text.find("more than the budget of") != std::string::npos)
        problem.text +=
            problem.text.ends_with(" steps") ? "; raise it with --max-steps" : "; raise it with --max-states";
    if (problem.file.empty()) problem.file = file;
    return Error(std::vector{problem});
}

}  // namespace

Job::Job(const AutomatonCommand& given) : command(given), output_(given.output) {
    budget = {command.max_states.value_or(budget.states), command.max_steps.value_or(budget.steps)};
    const bool is_for_the_automaton = command.verb == Verb::Determinize || command.verb == Verb::Transfer;
    if (is_for_the_automaton && !output_ && !command.json) output_ = "-";
    check_output();
    operands_.push_back(load(command.first));
    if (command.second) operands_.push_back(load(*command.second));
    if (has_second() || command.verb == Verb::Partitions || command.verb == Verb::Degradation) note_gaps();
}

void Job::note_gaps() const {
    for (const Operand& operand : operands_) {
        const auto find_gap = [&] { return automata::Table(operand.automaton, nullptr, budget).gap(); };
        if (const std::optional<std::string> gap = take(automata::guarded(find_gap))) {
            write_note(
                fmt::format("{}: note: {}; what is unspecified matches only what is unspecified alike\n",
                            operand.path, *gap));
        }
    }
}

void Job::check_output() const {
    if (!output_) return;
    if (*output_ == "-") {
        if (command.json)
            throw Error("--json and the automaton cannot share standard output; give -o a file");
        return;
    }
    if (scenario::same_file(*output_, command.first) ||
        (command.second && scenario::same_file(*output_, *command.second)))
        throw error_in(*output_, "this is an input; give the output another name");
    if (!automaton_files::format_named(*output_))
        throw error_in(*output_, "give the output the ending .dot, .kiss2 or .csv");
}

Operand Job::load(const std::string& path) const {
    const Result<automaton_files::File> file = formats::read_file(path);
    if (!file) throw file.error();
    std::optional<automaton_files::Format> format = automaton_files::format_of(*file);
    if (!format) format = automaton_files::format_named(path);
    if (!format) throw error_in(path, "this is no automaton in DOT, KISS2 or CSV");
    Result<automata::Automaton> automaton = automaton_files::read(*file, *format, budget);
    if (!automaton) throw with_advice(automaton.error(), path);
    return {path, *std::move(automaton), *format};
}

automata::Automaton Job::to_pair(const Operand& operand) const {
    automata::Automaton automaton = operand.automaton;
    for (automata::State& state : automaton.states) state.initial = state.initial && !command.ignore_initial;
    return automaton;
}

void Job::fail(const Error& error) const {
    throw with_advice(error,
                      has_second() ? fmt::format("{} and {}", first().path, second().path) : first().path);
}

void Job::say(const std::string& text, const JsonLine& json) const {
    if (command.json) write_output(json.object() + '\n');
    say(text);
}

void Job::say(const std::string& text) const {
    if (!command.json && output_ != "-") write_output(text + '\n');
}

void Job::deliver(const automata::Automaton& automaton) const {
    if (!output_) return;
    const Result<std::string> text =
        automaton_files::write(automaton, automaton_files::format_named(*output_).value_or(first().format));
    if (!text) throw with_advice(text.error(), *output_);
    if (*output_ == "-") {
        write_output(*text);
    } else if (const Status written = write_file(*output_, *text); !written) {
        throw written.error();
    }
}

std::string as_arguments(const std::vector<std::string>& words) {
    const auto is_plain = [](unsigned char c) {
        return c >= 0x80 || std::isalnum(c) != 0 ||
               std::string_view("_-+.,:/@").find(static_cast<char>(c)) != std::string_view::npos;
    };
    std::string line;
    for (const std::string& word : words) {
        if (!line.empty()) line += ' ';
        if (!word.empty() && std::all_of(word.begin(), word.end(), is_plain)) {
            line += word;
            continue;
        }
        line += '\'';
        for (const char c : word) line += c == '\'' ? std::string(R"('\'')") : std::string(1, c);
        line += '\'';
    }
    return line;
}

std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace formic::cli
