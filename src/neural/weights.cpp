#include "neural/weights.hpp"

#include <algorithm>
#include <charconv>
#include <iterator>

#include <fmt/format.h>

#include "base/maths.hpp"
#include "neural/operations.hpp"

namespace formic::neural {
namespace {

constexpr std::string_view weights_signature = "formic-weights";
constexpr std::uint32_t weights_version = 1;

/// A matrix has a line for each output, and the other parts have one line.
std::size_t lines_of(const Part& part, const Step& step) {
    return part.size == Part::Size::Matrix ? step.width : 1;
}

/// Each function is false once it has reported an error.
class WeightsReader {
public:
    /// `origin` has no value if the text is the whole of its file.
    WeightsReader(std::string_view text, const Text& origin, Diagnostics& diagnostics)
        : text_(text), rest_(text), origin_(origin), diagnostics_(diagnostics) {}

    std::optional<Network> read() {
        next_line();
        if (!read_version()) return std::nullopt;
        do {
            if (!read_step()) return std::nullopt;
        } while (word_ != "end");
        next_word();
        if (!end_line()) return std::nullopt;
        if (word_.empty()) return assembler_.finish();
        expected("nothing after 'end'");
        return std::nullopt;
    }

private:
    void next_word() {
        line_.remove_prefix(std::min(line_.find_first_not_of(" \t"), line_.size()));
        word_ = line_.substr(0, line_.find_first_of(" \t"));
        line_.remove_prefix(word_.size());
    }

    /// Goes to the first word of the next line that has one.
    void next_line() {
        do {
            line_ = rest_.substr(0, rest_.find_first_of("\r\n"));
            rest_.remove_prefix(std::min(line_.size() + 1, rest_.size()));
            line_ = line_.substr(0, line_.find('#'));
            next_word();
        } while (word_.empty() && !rest_.empty());
    }

    bool fail(std::string_view at, std::string message) {
        const auto offset = static_cast<std::uint32_t>(at.data() - text_.data());
        const Location in_whole_file{origin_.where.file, origin_.where.offset + offset};
        diagnostics_.error(origin_.value.empty() ? in_whole_file : origin_.at(offset), std::move(message));
        return false;
    }

    bool expected(std::string_view what) {
        constexpr std::size_t longest_quoted = 40;
        std::string found = word_.size() > longest_quoted ? "a long word" : fmt::format("'{}'", word_);
        if (word_.empty())
            found = rest_.empty() ? "the end of the text; is it cut short?" : "the end of the line";
        return fail(word_, fmt::format("expected {}, found {}", what, found));
    }

    bool take(std::string_view word) {
        if (word_ != word) return false;
        next_word();
        return true;
    }

    bool end_line() {
        if (!word_.empty()) return expected("the end of the line");
        next_line();
        return true;
    }

    template <class Number>
    std::errc parse_word(Number& number) const {
        const std::string_view digits =
            word_.substr(word_.starts_with('+') && !word_.starts_with("+-") ? 1 : 0);
        const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
        return end == digits.data() + digits.size() ? error : std::errc::invalid_argument;
    }

    template <class Number>
    bool take_number(Number& number) {
        if (parse_word(number) != std::errc()) return false;
        next_word();
        return true;
    }

    bool read_version() {
        if (!take(weights_signature))
            return expected(fmt::format("a weights file, which starts with '{}'", weights_signature));
        const std::string_view at = word_;
        std::uint32_t version = 0;
        if (!take_number(version)) return expected("a version");
        if (version == weights_version) return end_line();
        return fail(at, fmt::format("these weights are in version {} of the format, but this Formic reads {}",
                                    version, weights_version));
    }

    bool read_step() {
        const std::string_view start = word_;
        const std::size_t position = assembler_.steps().size();
        if (!take("step")) return expected(position == 0 ? "'step'" : "'step' or 'end'");
        if (!take(std::to_string(position)))
            return expected(fmt::format("{}, the number of this step", position));
        const std::optional<Op> op = find_operation(word_);
        if (!op) {
            const std::string hint = did_you_mean(word_, operation_names());
            return hint.empty() ? expected("a kind of step, such as 'dense'")
                                : fail(word_, fmt::format("unknown kind of step '{}'{}", word_, hint));
        }
        next_word();
        Step step{*op};
        if (!take_number(step.width)) return expected("how many values the step has");
        if (take("from")) {
            do {
                if (!take_number(step.from.emplace_back())) return expected("the number of an earlier step");
            } while (!word_.empty());
        }
        if (!end_line()) return false;
        if (const auto problem = assembler_.check_shape(step)) return fail(start, *problem);
        for (const Part& part : operation(*op).parts()) {
            if (!read_part(part, step)) return false;
        }
        if (const auto problem = assembler_.check_numbers(step)) return fail(start, *problem);
        assembler_.add(std::move(step));
        return true;
    }

    bool read_part(const Part& part, Step& step) {
        const std::size_t first = step.numbers.size();
        const std::size_t lines = lines_of(part, step);
        const std::size_t count = part.count(step, assembler_.steps()) / lines;
        step.numbers.resize(first + lines * count);
        for (std::size_t line = 0; line < lines; ++line) {
            if (!take(part.name)) {
                return expected(lines == 1
                                    ? fmt::format("'{}'", part.name)
                                    : fmt::format("line {} of {} with '{}'", line + 1, lines, part.name));
            }
            for (std::size_t i = 0; i < count; ++i) {
                float number = 0;
                if (!take_number(number)) {
                    return parse_word(number) == std::errc::result_out_of_range
                               ? fail(word_, fmt::format("'{}' does not fit in a float", word_))
                               : expected(fmt::format("number {} of {}", i + 1, count));
                }
                step.numbers[first + i * lines + line] = maths::canonical(number);
            }
            if (!word_.empty()) return expected(fmt::format("the end of the line after number {}", count));
            next_line();
        }
        return true;
    }

    std::string_view text_;
    std::string_view rest_;  ///< After the current line.
    std::string_view line_;  ///< After the current word.
    std::string_view word_;  ///< Empty at the end of a line.
    const Text& origin_;
    Diagnostics& diagnostics_;
    Assembler assembler_;
};

}  // namespace

std::optional<Network> read_weights(const std::shared_ptr<const SourceFile>& file, Diagnostics& diagnostics) {
    return WeightsReader(file->text(), {{}, {file}}, diagnostics).read();
}

std::optional<Network> read_weights(const Text& text, Diagnostics& diagnostics) {
    return WeightsReader(text.value, text, diagnostics).read();
}

std::string write_weights(const Network& network) {
    std::string text = fmt::format("{} {}\n", weights_signature, weights_version);
    const auto out = std::back_inserter(text);
    for (std::size_t position = 0; position < network.steps.size(); ++position) {
        const Step& step = network.steps[position];
        fmt::format_to(out, "step {} {} {}{}{}\n", position, operation(step.op).name, step.width,
                       step.from.empty() ? "" : " from ", fmt::join(step.from, " "));
        const float* numbers = step.numbers.data();
        for (const Part& part : operation(step.op).parts()) {
            const std::size_t lines = lines_of(part, step);
            const std::size_t size = part.count(step, network.steps);
            for (std::size_t line = 0; line < lines; ++line) {
                fmt::format_to(out, "  {}", part.name);
                for (std::size_t i = line; i < size; i += lines) fmt::format_to(out, " {}", numbers[i]);
                text += '\n';
            }
            numbers += size;
        }
    }
    return text + "end\n";
}

}  // namespace formic::neural
