// What the formats share.
#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/core.h>

#include "automata/names.hpp"
#include "tools/automaton_files/files.hpp"

namespace formic::automaton_files {

using automata::Arc;
using automata::Automaton;
using automata::Index;
using automata::Kind;
using automata::none;
using automata::State;

/// One line can stand for many arcs, so the size of the file is no limit.
inline constexpr std::size_t most_arcs = 4'000'000;

/// Whether an acceptor's arc with this input reads no letter.
bool is_epsilon(std::string_view input);
/// The width of a Mealy machine's inputs if they can only be meant as cubes, or else 0.
std::size_t evident_bits(const Automaton& automaton);
/// Refuses what no format can hold.
void check_writable(const Automaton& automaton);

/// An automaton that is being read. Places are offsets in the file.
class Assembly {
public:
    Assembly(File file, Doubts& doubts) : file_(std::move(file)), doubts_(doubts) {}

    [[nodiscard]] const File& file() const { return file_; }
    template <class... Arguments>
    [[noreturn]] void fail(std::size_t place, fmt::format_string<Arguments...> message,
                           Arguments&&... arguments) const {
        fail_with(place, fmt::format(message, std::forward<Arguments>(arguments)...));
    }
    /// Only the first doubt with each wording is kept.
    template <class... Arguments>
    void doubt(std::size_t place, const char* wording, const Arguments&... arguments) {
        if (wordings_.insert(wording).second)
            add_doubt(place, fmt::format(fmt::runtime(wording), arguments...));
    }
    [[nodiscard]] std::size_t whole_number(std::string_view text, std::size_t place, std::size_t most) const;

    /// Set it before adding arcs. `Dfa` stands for any acceptor.
    void set_kind(Kind kind) { automaton_.kind = kind; }
    [[nodiscard]] Kind kind() const { return automaton_.kind; }
    void set_input_bits(std::size_t bits) { input_bits_ = bits; }

    /// Adds a state at its first mention.
    Index state(const std::string& name);
    State& operator[](Index state) { return automaton_.states[state]; }
    [[nodiscard]] const automata::Names& state_names() const { return states_; }
    Index output(const std::string& name) { return outputs_.number(name); }
    /// One that may have no arc.
    void add_input(const std::string& name);
    /// If none is made initial, the first is.
    void make_initial(Index state, std::size_t place);
    [[nodiscard]] bool has_initial() const { return !initials_.empty(); }
    /// Only a Mealy machine keeps the output.
    void add_arc(Index from, const std::string& input, Index to, const std::string& output,
                 std::size_t place);

    Automaton finish(const automata::Budget& budget) &&;

private:
    [[noreturn]] void fail_with(std::size_t place, std::string message) const;
    void add_doubt(std::size_t place, std::string message);
    [[nodiscard]] bool has_a_choice() const;

    File file_;
    Doubts& doubts_;
    std::set<std::string_view> wordings_;
    Automaton automaton_;
    automata::Names states_;
    automata::Names inputs_;
    automata::Names outputs_;
    std::optional<std::size_t> input_bits_;
    std::vector<Index> initials_;
    std::vector<std::size_t> arc_places_;
};

// The readers throw an `Error`, and the writers a `Refusal`.

/// In a DOT file. Each takes Graphviz half a kilobyte, and it crashes when memory runs out.
inline constexpr std::size_t most_drawn_things = 250'000;

void read_dot(Assembly& assembly);
std::string write_dot(const Automaton& automaton);

void read_kiss2(Assembly& assembly);
std::string write_kiss2(const Automaton& automaton);

/// False for a behaviour's table, and for what is no table.
bool is_automaton_table(const File& file);
void read_csv(Assembly& assembly);
std::string write_csv(const Automaton& automaton);

}  // namespace formic::automaton_files
