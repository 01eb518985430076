// What the verbs of `formic automaton` share. They throw an `Error` for bad input.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <formic/automata.hpp>

#include "base/wording.hpp"
#include "commands.hpp"
#include "json.hpp"
#include "tools/automaton_files/files.hpp"
#include "tools/equivalence/equivalence.hpp"

namespace formic::cli {

using Verb = AutomatonCommand::Verb;

struct InputFile {
    std::string path;
    automata::Automaton automaton{};
    std::optional<automaton_files::Format> format{};  ///< None for a behaviour.

    [[nodiscard]] const std::string& name(automata::Index state) const {
        return automaton.states[state].name;
    }
};

/// A command with its files read.
class Job {
public:
    explicit Job(const AutomatonCommand& given);

    [[nodiscard]] const InputFile& first() const { return operands_.front(); }
    [[nodiscard]] const InputFile& second() const { return operands_.back(); }
    [[nodiscard]] bool has_second() const { return operands_.size() > 1; }

    /// Then they are not flattened, and have no automata.
    [[nodiscard]] bool compares_behaviors() const;
    [[nodiscard]] bool writes_behavior() const;
    [[nodiscard]] equivalence::FlatBudget flattening_budget() const;

    /// The automaton, with no initial state if the command says to ignore it.
    [[nodiscard]] automata::Automaton to_pair(const InputFile& operand) const;

    /// The value, or its error with the names of the files.
    template <class T>
    T take(Result<T> result) const {
        if (!result) fail(result.error());
        return *std::move(result);
    }

    /// Prints one of the two, unless standard output is for the automaton.
    void say(const std::string& text, const Json& json) const;
    /// For people only.
    void say(const std::string& text) const;
    /// Writes the automaton, if the command asks for it.
    void deliver(const automata::Automaton& automaton) const;
    /// The command asks for it.
    void deliver(const std::string& text) const;

    const AutomatonCommand& command;
    automata::Budget budget;

private:
    [[noreturn]] void fail(const Error& error) const;
    void check_output() const;
    /// Whether the output's file is as such a job would write it, and so has no work of a person's in it.
    [[nodiscard]] bool holds_earlier_output() const;
    void flatten_behaviors();
    void note_gaps() const;
    [[nodiscard]] InputFile load(const std::string& path) const;

    std::optional<std::string> output_;
    std::vector<InputFile> operands_;
};

/// With a space between them, and each in quotes if a shell would need them.
std::string as_arguments(const std::vector<std::string>& words);

Exit apply_transfers(const Job& job);
Exit show_degradation(const Job& job);
Exit find_morph(const Job& job);
/// Prints each state of the first machine with its counterpart, and returns them as a JSON object.
Json show_mapping(const Job& job, const std::vector<automata::Index>& counterparts);

}  // namespace formic::cli
