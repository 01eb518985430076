#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "property/code_writer.hpp"
#include "property/outline.hpp"
#include "property/yaml_lines.hpp"

namespace formic::property {

/// Writes random transitions that the compiler accepts.
class TransitionWriter {
public:
    TransitionWriter(Dice& dice, const Traits& traits, Outline& outline, CodeWriter& code)
        : dice_(dice), traits_(traits), outline_(outline), code_(code) {}

    /// The `transitions` and the `on` table of a state.
    Lines write(std::size_t source, bool heads_file);

private:
    struct Draft {
        std::vector<std::string> on;
        Lines keys;
        bool needs_condition = false;
        bool may_loop = false;  ///< It could fire again and again in one settling, so it must use up fuel.
    };

    std::vector<Draft> drafts(std::size_t source);
    Draft trigger();
    Draft ending();
    Draft squad_news();
    /// Adds the rest to a trigger. Unless `target` is given, it gets any or none.
    Draft finish(Draft draft, std::size_t source, Lines target = {});
    /// It counts the events that it passes on.
    Draft passer();
    Draft runaway(std::size_t source);

    Lines any_target(std::size_t source);
    Lines push(std::size_t state);
    Lines options(std::size_t source);
    std::size_t destination(std::size_t source);
    std::size_t candidate(std::size_t source);
    [[nodiscard]] bool can_go_back(std::size_t source) const;
    [[nodiscard]] bool is_in_pushed_state(std::size_t source) const;

    Dice& dice_;
    const Traits& traits_;
    Outline& outline_;
    CodeWriter& code_;
    bool heads_file_ = false;  ///< The source is the root of its file.
};

}  // namespace formic::property
