#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "property/dice.hpp"
#include "property/grammar.hpp"

namespace formic::property {

/// Writes random, well-typed code for one behaviour.
class CodeWriter {
public:
    /// `common_share` of the statements and conditions have the commonest shapes.
    CodeWriter(Dice& dice, std::vector<std::string> state_paths, double common_share);

    std::string condition();
    std::string duration();
    /// A line each. Later ones use the locals of earlier ones.
    std::vector<std::string> statements(std::size_t count);

private:
    struct Local {
        std::string name;
        char sort;
    };

    std::string statement();
    std::string declaration();
    std::string swap();
    std::string branch();
    std::string braces();

    std::string expand(grammar::Patterns patterns, std::size_t depth, char vector_sort = 'u');
    std::string fill(char marker, char sort, std::size_t depth);
    std::string expression(char sort, std::size_t depth);
    std::string literal(char sort);
    /// `roles` holds first letters of roles.
    std::string variable(std::string_view roles, char sort);
    std::string assignable(char sort);

    Dice& dice_;
    std::vector<std::string> state_paths_;
    double common_share_;
    std::size_t depth_;
    /// The runtime leaves out what a behaviour does not use, so each behaviour avoids some features.
    std::vector<std::string_view> avoided_;
    std::vector<Local> locals_;
    std::size_t nesting_ = 0;
};

}  // namespace formic::property
