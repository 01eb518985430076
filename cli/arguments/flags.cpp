#include "arguments/flags.hpp"

#include <fmt/core.h>

#include "base/number_text.hpp"

namespace formic::cli {

// CLI11's own conversion would wrap -1 around and read 010 as octal.
CLI::Option* add_number(CLI::App& app, const NumberFlag& flag, std::optional<std::uint64_t>& target) {
    const auto store = [flag, &target](const std::string& text) {
        const auto value = number_from<std::uint64_t>(text);
        if (!value || *value < flag.min || *value > flag.max) {
            throw CLI::ValidationError(fmt::format("{} takes a whole number from {} to {}, not '{}'",
                                                   flag.name, flag.min, flag.max, text));
        }
        target = value;
    };
    return app.add_option_function<std::string>(flag.name, store, flag.help)->type_name(flag.placeholder);
}

CLI::Option* add_text(CLI::App& app, const char* name, std::optional<std::string>& target, const char* help) {
    return app.add_option_function<std::string>(
        name, [&target](const std::string& text) { target = text; }, help);
}

}  // namespace formic::cli
