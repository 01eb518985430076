// What the scripts in cli/completion ask the command for.
#include "arguments/flags.hpp"

namespace formic::cli {
namespace {

/// Where the words before the cursor have led.
struct CursorPlace {
    const CLI::App* command;
    const CLI::Option* flag = nullptr;
    int values_due = 0;
    bool flags_ended = false;

    void pass(const std::string& word) {
        if (values_due > 0) {
            --values_due;
        } else if (word == "--") {
            flags_ended = true;
        } else if (word.starts_with('-') && !flags_ended) {
            flag = command->get_option_no_throw(word);
            values_due = flag != nullptr && flag->get_expected_min() > 0 ? flag->get_type_size_min() : 0;
        } else {
            for (const CLI::App* inner : command->get_subcommands(nullptr)) {
                if (inner->get_name() == word) command = inner;
            }
        }
    }
};

std::string candidate_line(const std::string& word, const std::string& help, std::string_view typed) {
    return word.starts_with(typed) ? word + '\t' + help + '\n' : "";
}

// The placeholder that the help shows says what kind of value it is.
std::string value_completions(const CLI::Option& flag, std::string_view typed) {
    const std::string kind = flag.get_type_name();
    if (kind == "FOLDER") return ":folders\n";
    if (flag.get_positional() || kind == "FILE" || kind == "OUT" || kind.starts_with("BEHAVIO"))
        return ":files\n";
    std::string lines;
    if (kind.find('|') == std::string::npos) return lines;
    for (const std::string& choice : CLI::detail::split(kind, '|'))
        lines += candidate_line(choice, "", typed);
    return lines;
}

std::string flag_completions(const CLI::App& command, std::string_view typed) {
    std::string lines;
    for (const CLI::Option* flag : command.get_options()) {
        for (const std::string& name : flag->get_lnames())
            lines += candidate_line("--" + name, flag->get_description(), typed);
        for (const std::string& name : flag->get_snames())
            lines += candidate_line('-' + name, flag->get_description(), typed);
    }
    return lines;
}

}  // namespace

std::string completions(const CLI::App& app, std::span<const char* const> words) {
    if (words.empty()) return "";
    CursorPlace place{&app};
    for (const char* word : words.first(words.size() - 1)) place.pass(word);
    const std::string_view typed = words.back();
    if (place.values_due > 0) return value_completions(*place.flag, typed);
    if (typed.starts_with('-') && !place.flags_ended) return flag_completions(*place.command, typed);
    const std::vector<const CLI::App*> inner = place.command->get_subcommands(nullptr);
    if (inner.empty()) return ":files\n";
    std::string lines;
    for (const CLI::App* command : inner)
        lines += candidate_line(command->get_name(), command->get_description(), typed);
    return lines;
}

}  // namespace formic::cli
